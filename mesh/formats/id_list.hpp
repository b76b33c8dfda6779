#pragma once
#include <vector>

#include "mesh/formats/id_index.hpp"

namespace wetout {

/// Sorts positions and removes repeats.
template <class T>
void make_ascending(std::vector<T>& positions) {
  if (!std::ranges::is_sorted(positions)) std::ranges::sort(positions);
  positions.erase(std::unique(positions.begin(), positions.end()), positions.end());
}

/// The numbers that a set lists. Ranges stay ranges, since "1 THRU 99999999" is a common way to say all.
class IdList {
 public:
  void add(Id id) {
    if (ranges_.empty() || !ranges_.back().listed || ranges_.back().last + 1 != id) {
      ranges_.push_back({id, id, 1, true});
    }
    ranges_.back().last = id;
  }
  void add_range(Id first, Id last, Id step = 1) { ranges_.push_back({first, last, step, false}); }
  void add(const IdList& more) { ranges_.append_range(more.ranges_); }

  /// The positions of those numbers that are present, ascending.
  [[nodiscard]] std::vector<Index> positions_in(const IdIndex& index) const;

  /// At least as many as those, and a measure of the work to find them.
  [[nodiscard]] std::int64_t most_in(const IdIndex& index) const;
  [[nodiscard]] std::int64_t range_count() const { return std::ssize(ranges_); }

  /// Whether `exists` accepts each number that was listed singly. Ranges may have gaps.
  template <class Predicate>
  [[nodiscard]] bool all_listed(Predicate exists) const {
    for (const Range& range : ranges_) {
      for (Id id = range.first; range.listed && id <= range.last; ++id) {
        if (!exists(id)) return false;
      }
    }
    return true;
  }

 private:
  struct Range {
    Id first, last, step;
    bool listed;

    [[nodiscard]] Id size() const { return last < first ? 0 : (last - first) / step + 1; }
  };
  std::vector<Range> ranges_;
};

}  // namespace wetout
