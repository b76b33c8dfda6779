#pragma once
#include <array>
#include <cstdint>

#include "solver/parallel/array.hpp"
#include "solver/parallel/host_device.hpp"

namespace wetout {

/// Rows go in slices of 32: one word of a set, one warp of a GPU, one block of a sparse matrix.
inline constexpr Index slice_height = 32;
WETOUT_HD Index slices_for(Index rows) { return (rows + slice_height - 1) / slice_height; }

template <class T>
using OfSlice = std::array<T, slice_height>;

/// What a kernel runs over: the rows from `begin` up to `end`, or only those of them that are in a set.
struct Rows {
  Index begin = 0;
  Index end = 0;
  const std::uint32_t* set = nullptr;
  const std::uint32_t* sieve = nullptr;  ///< a second set
  std::uint32_t flip = 0;                ///< all ones to pass the rows that are not in that

  Rows(Index count) : end(count) {}
  Rows(Index first, Index last, const std::uint32_t* bits = nullptr) : begin(first), end(last), set(bits) {}

  /// One bit for each row of the slice.
  [[nodiscard]] WETOUT_HD std::uint32_t in_slice(Index slice) const {
    const Index first = slice * slice_height;
    std::uint32_t word = set == nullptr ? ~0U : set[slice];
    if (sieve != nullptr) word &= sieve[slice] ^ flip;
    if (begin > first) word &= ~0U << static_cast<unsigned>(begin - first);
    if (end - first < slice_height) word &= ~(~0U << static_cast<unsigned>(end - first));
    return word;
  }
};

/// One of several threads that share a row: it takes the entries `index`, `index + count`, and so on.
struct Lane {
  Index index = 0;
  Index count = 1;
};

/// A kernel's handle on a RowSet. A kernel may erase its own row from the set that it runs over, but
/// must not otherwise change that set.
struct SetView {
  std::uint32_t* words = nullptr;

  [[nodiscard]] WETOUT_HD bool contains(Index row) const { return (word(row) & bit(row)) != 0; }
  WETOUT_HD void assign(Index row, bool member) const { atomic_flip(word(row), bit(row), member); }
  WETOUT_HD void insert(Index row) const { assign(row, true); }
  WETOUT_HD void erase(Index row) const { assign(row, false); }

 private:
  [[nodiscard]] WETOUT_HD std::uint32_t& word(Index row) const {
    return words[static_cast<unsigned>(row) / slice_height];
  }
  WETOUT_HD static std::uint32_t bit(Index row) { return 1U << static_cast<unsigned>(row) % slice_height; }
};

/// A set of rows, one bit each, in an executor's memory. Running over it costs next to nothing for the
/// rows that are absent, and neither side needs to know how many there are.
class RowSet {
 public:
  RowSet() = default;
  RowSet(Executor& exec, Index rows) : exec_(&exec), rows_(rows), words_(exec, slices_for(rows)) {}

  operator SetView() const { return {const_cast<std::uint32_t*>(words_.data())}; }
  [[nodiscard]] Rows all() const { return below(rows_); }
  [[nodiscard]] Rows below(Index end) const { return {0, end, words_.data()}; }
  [[nodiscard]] Rows within(Rows range) const { return {range.begin, range.end, words_.data()}; }

  /// Those of the rows that are in this set, or those that are not.
  [[nodiscard]] Rows sift(Rows rows, bool members) const {
    rows.sieve = words_.data();
    rows.flip = members ? 0 : ~0U;
    return rows;
  }

  void clear() { words_.clear(); }
  void insert(Rows rows);
  /// Copies a set of the same size.
  void assign(const RowSet& other);

 private:
  Executor* exec_ = nullptr;
  Index rows_ = 0;
  Array<std::uint32_t> words_;
};

}  // namespace wetout
