#include "mesh/formats/nastran/sets.hpp"

#include <fmt/format.h>

namespace wetout::nastran {
namespace {

/// Reads numbers, ALL, and ranges "a THRU b [BY c] [EXCEPT d e ...]".
class ListParser {
 public:
  explicit ListParser(const std::vector<std::string_view>& words) : words_(words) {}

  /// False if it stopped at a word that has no place in such a list.
  bool read(IdList& ids) {
    while (next_ < words_.size()) {
      if (accept("ENDTHRU") || accept("SKIP")) continue;
      const auto span = accept("ALL") ? Span{1, std::numeric_limits<int>::max(), 1} : take_span();
      if (!span) return false;
      if (span->first == span->last) {
        ids.add(span->first);
      } else if (!read_exceptions(*span, ids)) {
        return false;
      }
    }
    return true;
  }

  [[nodiscard]] std::string_view stopped_at() const { return words_[std::min(next_, words_.size() - 1)]; }

 private:
  struct Span {
    Id first, last, step;
  };

  bool accept(std::string_view word) {
    const bool found = next_ < words_.size() && is_word(words_[next_], word);
    if (found) ++next_;
    return found;
  }

  [[nodiscard]] std::optional<Id> peek_number() const {
    return next_ < words_.size() ? parse_whole(words_[next_]) : std::nullopt;
  }
  std::optional<Id> take_number() {
    const auto number = peek_number();
    if (number) ++next_;
    return number;
  }

  std::optional<Span> take_span() {
    const auto first = take_number();
    if (!first) return std::nullopt;
    const auto last = accept("THRU") ? take_number() : first;
    const auto step = accept("BY") ? take_number() : 1;
    if (!last || !step || *step == 0) return std::nullopt;
    return Span{std::min(*first, *last), std::max(*first, *last), *step};
  }

  /// The exceptions end at the first number outside the range.
  bool read_exceptions(Span range, IdList& ids) {
    std::vector<Span> gaps;
    if (accept("EXCEPT")) {
      for (auto id = peek_number(); id && *id >= range.first && *id <= range.last; id = peek_number()) {
        const auto gap = take_span();
        if (!gap || gap->step != 1) return false;
        gaps.push_back(*gap);
      }
    }
    std::ranges::sort(gaps, {}, &Span::first);
    for (const Span& gap : gaps) {
      ids.add_range(range.first, std::min(gap.first - 1, range.last), range.step);
      if (gap.last >= range.first) range.first += ((gap.last - range.first) / range.step + 1) * range.step;
    }
    ids.add_range(range.first, range.last, range.step);
    return true;
  }

  const std::vector<std::string_view>& words_;
  std::size_t next_ = 0;
};

Members members_called(std::string_view word) {
  if (is_word(word, "GRID")) return Members::nodes;
  if (is_word(word, "ELEM")) return Members::elements;
  return is_word(word, "PROP") ? Members::properties : Members::other;
}

std::string_view without_comment(std::string_view line) { return trimmed(line.substr(0, line.find('$'))); }

/// Whether the next line, comments aside, holds more of a list whose last line ended in a comma.
bool list_goes_on(LineReader& lines) {
  while (!lines.peek().empty() && without_comment(lines.peek()).empty() && !lines.peek().starts_with("$HM"))
    lines.next();
  const std::string_view line = without_comment(lines.peek());
  return !line.empty() &&
         (!is_letter(line.front()) || begins_with(line, "THRU") || begins_with(line, "EXCEPT"));
}

}  // namespace

std::optional<Set> read_case_control_set(std::string_view line, LineReader& lines) {
  const Place place = line.data();
  const auto number = parse_whole(take_until(line, '='));
  std::vector<std::string_view> words;
  for (line = without_comment(line);; line = without_comment(lines.next())) {
    const bool unfinished =
        line.empty() || line.ends_with(',') || is_word(line.substr(line.rfind(' ') + 1), "THRU");
    while (!line.empty()) {
      for (std::string_view item = take_until(line, ','); !item.empty();) words.push_back(take_word(item));
    }
    if (!unfinished || !list_goes_on(lines)) break;
  }
  if (!number || *number > std::numeric_limits<int>::max()) return std::nullopt;
  Set set{place, static_cast<int>(*number)};
  if (!ListParser(words).read(set.ids)) return std::nullopt;
  return set;
}

std::optional<Set> read_bulk_set(std::string_view name, const Card& card, const LineReader& lines) {
  std::size_t first = 1;
  Members members = Members::unstated;
  if (name != "SET1") members = members_called(card[first++]);
  if (name == "SET") {
    const std::string_view subtype = card[first++];
    if (members == Members::elements && is_word(subtype, "PROP")) {
      members = Members::properties;
    } else if (!subtype.empty() && !is_word(subtype, "LIST")) {
      members = Members::other;
    }
  }
  // OptiStruct may also label a set, or choose properties by their type.
  if (members == Members::other || (name == "SET" && !parse_whole(card[0]))) return std::nullopt;
  Set set{card.place(), lines.id(card[0], "a set's number"), members};
  if (card.marker().size() > 1 && card.marker().front() == '+') {
    lines.fail(card.place(), fmt::format("{} {} lacks its continuation {}, which must follow it.", name,
                                         set.number, excerpt(card.marker())));
  }
  std::vector<std::string_view> words;
  for (std::size_t field = first; field < card.size(); ++field) {
    if (!card[field].empty()) words.push_back(card[field]);
  }
  ListParser parser(words);
  if (parser.read(set.ids)) return set;
  if (name == "SET" && members == Members::properties) return std::nullopt;
  lines.fail_on_field(parser.stopped_at(), "a number or a whole range in this set");
}

}  // namespace wetout::nastran
