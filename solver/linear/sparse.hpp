#pragma once
#include <span>

#include "solver/parallel/exchange.hpp"
#include "solver/parallel/row_set.hpp"

namespace wetout {

/// Positions of a row's entries, for a range-based loop.
struct Entries {
  struct Iterator {
    Index at, step;
    WETOUT_HD Index operator*() const { return at; }
    WETOUT_HD void operator++() { at += step; }
    WETOUT_HD bool operator!=(Index end) const { return at < end; }
  };
  Index first, last, step;

  [[nodiscard]] WETOUT_HD Iterator begin() const { return {first, step}; }
  [[nodiscard]] WETOUT_HD Index end() const { return last; }
};

/// A kernel's handle on a Sparse.
struct SparseView {
  const Index* slice_starts;
  const Index* lengths;
  Index* columns;
  float* values;

  [[nodiscard]] WETOUT_HD Index position(Index row, Index entry) const {
    const auto bits = static_cast<unsigned>(row);
    return slice_starts[bits / slice_height] + static_cast<Index>(bits % slice_height) + entry * slice_height;
  }

  [[nodiscard]] WETOUT_HD Entries entries(Index row, Lane lane = {}) const {
    return {position(row, lane.index), position(row, lengths[row]), lane.count * slice_height};
  }

  /// Calls `visit_entry(value, column)` along the row, and perhaps for padding, whose value is zero.
  template <int Batch = 8, class Visit>
  WETOUT_HD void visit(Index row, Lane lane, Visit visit_entry) const {
    const std::ptrdiff_t end = slice_starts[static_cast<unsigned>(row) / slice_height + 1];
    const Index step = lane.count * slice_height;
#ifdef __CUDA_ARCH__
    // A GPU reaches its bandwidth only with several loads under way.
    for (Index first = position(row, lane.index); first < end; first += Batch * step) {
      Index column[Batch];
      float value[Batch];
      for (int i = 0; i < Batch; ++i) {
        const Index at = first + i * step;
        column[i] = at < static_cast<Index>(end) ? columns[at] : 0;
        value[i] = at < static_cast<Index>(end) ? values[at] : 0;
      }
      for (int i = 0; i < Batch; ++i) visit_entry(value[i], column[i]);
    }
#else
    for (std::ptrdiff_t at = position(row, lane.index); at < end; at += step)
      visit_entry(values[at], columns[at]);
#endif
  }

  /// Adds up `term(value, column)` in the same way.
  template <int Batch = 8, class Term>
  [[nodiscard]] WETOUT_HD auto sum(Index row, Lane lane, Term term) const {
    decltype(term(0.0F, 0)) total{};
    visit<Batch>(row, lane, [&](float value, Index column) { total = total + term(value, column); });
    return total;
  }

  /// The same sums for all rows of the slice that starts at `first`, which a CPU takes several at a time.
  /// The term is `term(row in the slice, value, column)`.
  template <class Real, class Term>
  [[nodiscard, gnu::always_inline]] OfSlice<Real> sum_slice(Index first, Term term) const {
    OfSlice<Real> totals{};
    const Index* start = slice_starts + first / slice_height;
    for (std::ptrdiff_t at = start[0]; at < start[1]; at += slice_height) {
      for (Index i = 0; i < slice_height; ++i) totals[i] += term(i, values[at + i], columns[at + i]);
    }
    return totals;
  }

  [[nodiscard, gnu::always_inline]] OfSlice<float> dot_slice(Index first, std::span<const float> x) const {
    return sum_slice<float>(first, [&](Index /*i*/, float value, Index column) { return value * x[column]; });
  }

  /// The row times a vector.
  template <int Batch = 8>
  [[nodiscard]] WETOUT_HD float dot(Index row, Lane lane, std::span<const float> x) const {
    return sum<Batch>(row, lane, [&](float value, Index column) { return value * x[column]; });
  }
};

/// A sparse matrix in sliced ELLPACK form. Each slice of 32 rows is stored column by column, so that a
/// warp reads it in whole cache lines. Short rows are padded to the slice's longest with zeros in column 0.
class Sparse {
 public:
  Sparse() = default;
  /// Makes room for rows of these lengths.
  Sparse(Executor& exec, Array<Index> lengths);

  operator SparseView() const {
    return {slice_starts_.data(), lengths_.data(), const_cast<Index*>(columns_.data()),
            const_cast<float*>(values_.data())};
  }
  [[nodiscard]] Index rows() const { return count(lengths_); }
  [[nodiscard]] std::size_t stored() const { return values_.size(); }
  [[nodiscard]] Array<float>& values() { return values_; }
  /// How many GPU threads should share each row in a product.
  [[nodiscard]] int lanes() const { return lanes_; }

  /// A copy in the host's memory.
  struct OnHost {
    std::vector<Index> slice_starts, lengths, columns;
    std::vector<float> values;
    [[nodiscard]] SparseView view() {
      return {slice_starts.data(), lengths.data(), columns.data(), values.data()};
    }
  };
  [[nodiscard]] OnHost download() const;

  /// Fills the rows that `rows` receives, which must be empty, with the senders' rows. Returns the
  /// exchange that brings their values up to date again. Collective.
  Exchange share_rows(const Communicator& comm, Executor& exec, Exchange& rows);

 private:
  Array<Index> slice_starts_;
  Array<Index> lengths_;
  Array<Index> columns_;
  Array<float> values_;
  int lanes_ = 1;
};

/// More lanes while the GPU has threads to spare and each lane keeps a few entries.
int lanes_for(Index rows, std::int64_t stored);

/// The rows that have a column from `first` on.
RowSet rows_reaching(Executor& exec, const Sparse& matrix, Index first);

/// Adds the columns of each row that it is run over to a set.
struct MarkColumns {
  SparseView matrix;
  SetView marked;

  WETOUT_HD void operator()(Index row) const {
    for (const Index at : matrix.entries(row)) marked.insert(matrix.columns[at]);
  }
};

/// Replaces sizes with the starts of pieces of those sizes laid end to end, and returns the total.
/// The last size must be zero.
std::int64_t lay_end_to_end(Executor& exec, Array<std::int64_t>& sizes);

}  // namespace wetout
