#include "solver/parallel/id_shuffle.hpp"

#include <algorithm>

#include "mesh/derived_id.hpp"

namespace wetout {
namespace {

struct Place {
  Id id;
  int rank;
  Index at;
};

/// The places of the ids that fall to this rank by their hash, in the order of the ids.
std::vector<Place> meet(const Communicator& comm, std::span<const Id> ids) {
  std::vector<std::vector<Place>> outgoing(comm.size());
  for (Index at = 0; at < count(ids); ++at)
    outgoing[scramble(ids[at]) % outgoing.size()].push_back({ids[at], comm.rank(), at});
  std::vector<Place> places;
  for (const std::vector<Place>& some : comm.deliver(std::move(outgoing))) places.append_range(some);
  std::ranges::sort(places, {}, &Place::id);
  return places;
}

}  // namespace

IdShuffle::IdShuffle(const Communicator& comm, std::span<const Id> held, std::span<const Id> wanted)
    : comm_(comm) {
  if (!comm.any(!std::ranges::equal(held, wanted))) return;
  const std::vector<Place> from = meet(comm, held);
  const std::vector<Place> to = meet(comm, wanted);
  is_complete_ = !comm.any(!std::ranges::equal(from, to, {}, &Place::id, &Place::id));
  if (!is_complete_) return;

  struct Move {
    Index from;
    int rank;
    Index to;
  };
  std::vector<std::vector<Move>> moves(comm.size());
  for (std::size_t k = 0; k < from.size(); ++k)
    moves[from[k].rank].push_back({from[k].at, to[k].rank, to[k].at});
  sent_.resize(comm.size());
  std::vector<std::vector<Index>> targets(comm.size());
  for (const std::vector<Move>& some : comm.deliver(std::move(moves))) {
    for (const Move& move : some) {
      sent_[move.rank].push_back(move.from);
      targets[move.rank].push_back(move.to);
    }
  }
  received_ = comm.deliver(std::move(targets));
}

}  // namespace wetout
