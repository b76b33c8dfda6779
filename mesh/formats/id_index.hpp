#pragma once
#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "mesh/index.hpp"

namespace wetout {

/// Finds the positions of a file's numbers, in memory that follows how many they are and not how large.
class IdIndex {
 public:
  IdIndex() = default;
  explicit IdIndex(std::span<const Id> ids);

  [[nodiscard]] Index size() const { return size_; }

  /// The first position with that number, or -1.
  [[nodiscard]] Index find(Id id) const {
    if (id < lowest_ || id > highest_) return -1;
    if (sorted_.empty()) return static_cast<Index>(above_lowest(id));
    const Index rank = rank_of(id);
    return id_at(rank) == id ? position_at(rank) : -1;
  }

  /// Calls visit(id, position) for each number from `first` to `last` that is present, in ascending order.
  template <class Visit>
  void for_each_between(Id first, Id last, Visit visit) const {
    if (first > highest_) return;
    for (Index rank = rank_of(std::max(first, lowest_)); rank < size_ && id_at(rank) <= last; ++rank) {
      visit(id_at(rank), position_at(rank));
    }
  }

  /// How many it would visit.
  [[nodiscard]] Index count_between(Id first, Id last) const {
    first = std::max(first, lowest_);
    if (first > std::min(last, highest_)) return 0;
    return (last < highest_ ? rank_of(last + 1) : size_) - rank_of(first);
  }

  struct Repeat {
    Index earlier, later;
  };
  /// The positions that have the number of an earlier one.
  [[nodiscard]] std::vector<Repeat> repeats() const;

 private:
  [[nodiscard]] std::uint64_t above_lowest(Id id) const {
    return static_cast<std::uint64_t>(id) - static_cast<std::uint64_t>(lowest_);
  }
  /// How many numbers are below `id`, which must lie between the lowest and the highest.
  [[nodiscard]] Index rank_of(Id id) const {
    if (sorted_.empty()) return static_cast<Index>(above_lowest(id));
    const std::size_t bucket = above_lowest(id) >> shift_;
    if (shift_ == 0) return bucket_starts_[bucket];
    const auto found =
        std::lower_bound(sorted_.begin() + bucket_starts_[bucket],
                         sorted_.begin() + bucket_starts_[bucket + 1], std::pair(id, Index{0}));
    return static_cast<Index>(found - sorted_.begin());
  }
  [[nodiscard]] Id id_at(Index rank) const { return sorted_.empty() ? lowest_ + rank : sorted_[rank].first; }
  [[nodiscard]] Index position_at(Index rank) const { return sorted_.empty() ? rank : sorted_[rank].second; }

  Index size_ = 0;
  Id lowest_ = 0, highest_ = -1;
  // Numbers that simply count up, as most do, need no tables. Others are sorted into buckets of 2^shift.
  int shift_ = 0;
  std::vector<Index> bucket_starts_;
  std::vector<std::pair<Id, Index>> sorted_;
};

}  // namespace wetout
