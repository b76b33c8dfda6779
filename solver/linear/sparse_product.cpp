#include "solver/linear/sparse_product.hpp"

#include "solver/linear/sparse_assembly.hpp"

namespace wetout {
namespace {

/// The rows of the right factor that make up one row of a product.
struct Factors {
  SparseView left, right;
  Unstored unstored;

  template <class Visit>
  WETOUT_HD void for_each_right_row(Index row, Visit visit) const {
    if (unstored == Unstored::left_diagonal) visit(row);
    for (const Index at : left.entries(row)) visit(left.columns[at]);
  }
};

struct BoundRow {
  Factors factors;
  std::span<std::int64_t> sizes;

  WETOUT_HD void operator()(Index row) const {
    std::int64_t size = 0;
    factors.for_each_right_row(row, [&](Index inner) { size += factors.right.lengths[inner]; });
    sizes[row] = size;
  }
};

/// Adds a value to an ascending list unless it is there; returns the new size.
WETOUT_HD Index insert_sorted(Index* list, Index size, Index value) {
  Index low = 0;
  for (Index span = size; span > 1; span -= span / 2) low += list[low + span / 2 - 1] < value ? span / 2 : 0;
  if (size > 0 && list[low] == value) return size;
  if (size > 0 && list[low] < value) ++low;
  for (Index at = size; at > low; --at) list[at] = list[at - 1];
  list[low] = value;
  return size + 1;
}

struct CollectColumns {
  Factors factors;
  std::span<const std::int64_t> starts;
  std::span<Index> found;
  std::span<Index> lengths;

  WETOUT_HD void operator()(Index row) const {
    const Index skipped = factors.unstored == Unstored::result_diagonal ? row : -1;
    Index* list = found.data() + starts[row];
    Index size = 0;
    factors.for_each_right_row(row, [&](Index inner) {
      for (const Index at : factors.right.entries(inner)) {
        const Index column = factors.right.columns[at];
        if (column != skipped) size = insert_sorted(list, size, column);
      }
    });
    lengths[row] = size;
  }
};

struct StoreColumns {
  std::span<const std::int64_t> starts;
  std::span<const Index> found;
  SparseView matrix;

  WETOUT_HD void operator()(Index row) const {
    std::int64_t next = starts[row];
    for (const Index at : matrix.entries(row)) matrix.columns[at] = found[next++];
  }
};

struct Transposed {
  SparseView matrix;
  Index begin, end;

  template <class Add>
  WETOUT_HD void operator()(Index row, Add add) const {
    for (const Index at : matrix.entries(row)) {
      const Index column = matrix.columns[at];
      if (column >= begin && column < end) add(column, row, matrix.values[at]);
    }
  }
};

}  // namespace

Sparse product_pattern(Executor& exec, const Sparse& left, const Sparse& right, Rows rows,
                       Unstored unstored) {
  const Factors factors{left, right, unstored};
  Array<std::int64_t> starts(exec, left.rows() + 1);
  for_each(exec, rows, BoundRow{factors, starts});
  Array<Index> found(exec, lay_end_to_end(exec, starts));
  Array<Index> lengths(exec, left.rows());
  for_each(exec, rows, CollectColumns{factors, starts, found, lengths});
  Sparse product(exec, std::move(lengths));
  for_each(exec, rows, StoreColumns{starts, found, product});
  return product;
}

Sparse transpose(Executor& exec, const Sparse& matrix, Index size, Rows rows) {
  return assemble(exec, size, matrix.rows(), Transposed{matrix, rows.begin, rows.end});
}

}  // namespace wetout
