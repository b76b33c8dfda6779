#include "src/vary/dealing.hpp"

#include "src/vary/store.hpp"

namespace wetout {
namespace {

constexpr std::chrono::milliseconds round_time{50};

struct Hand {
  int lanes, held, ended;
  bool stops;
};

std::vector<StudySample> collect_samples(const Communicator& comm, std::vector<StudySample> own) {
  if (comm.size() == 1) return own;
  const std::string lines = sample_lines(own);
  const std::vector<char> all = comm.collect(std::vector(lines.begin(), lines.end()));
  return parse_sample_lines({all.data(), all.size()});
}

/// First every lane gets a sample. Then each rank gets enough in reserve to last it until the next round,
/// unless few are left: those should go to whoever is free first.
std::vector<int> deal(const std::vector<Hand>& hands, int left) {
  int lanes = 0;
  for (const Hand& hand : hands) lanes += hand.lanes;
  std::vector<int> dealt(hands.size());
  for (const bool is_reserve : {false, true}) {
    for (int rank = 0; rank < count(hands); ++rank) {
      const Hand& hand = hands[rank];
      const int fair_share = left * static_cast<std::int64_t>(hand.lanes) / std::max(lanes, 1);
      const int reserve = is_reserve ? std::min(hand.lanes + 2 * hand.ended, fair_share) : 0;
      const int more = std::clamp(hand.lanes + reserve - hand.held - dealt[rank], 0, left);
      dealt[rank] += more;
      left -= more;
    }
  }
  return dealt;
}

}  // namespace

bool deal_samples(const Communicator& comm, Crew& crew, std::span<const int> numbers,
                  const std::function<bool()>& stops,
                  const std::function<void(std::vector<StudySample>)>& take) {
  for (std::vector<StudySample> ended;; ended = crew.take(round_time, comm.size() == 1)) {
    const std::vector<Hand> hands = comm.gather(Hand{crew.lanes(), crew.in_hand(), count(ended), stops()});
    const bool is_over = numbers.empty() && std::ranges::max(hands, {}, &Hand::held).held == 0;
    for (int rank = 0; const int share : deal(hands, count(numbers))) {
      if (rank++ == comm.rank()) crew.give(numbers.first(share));
      numbers = numbers.subspan(share);
    }
    if (std::ranges::max(hands, {}, &Hand::ended).ended > 0) {
      ended = collect_samples(comm, std::move(ended));
      if (comm.is_root()) take(std::move(ended));
    }
    if (is_over || std::ranges::any_of(hands, &Hand::stops)) return is_over;
  }
}

}  // namespace wetout
