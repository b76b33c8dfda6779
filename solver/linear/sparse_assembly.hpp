#pragma once
#include <cmath>

#include "solver/linear/sparse.hpp"
#include "solver/parallel/kernels.hpp"

namespace wetout {
namespace assembly {

struct Term {
  Index column;
  float value;

  WETOUT_HD bool operator<(Term other) const {
    return column != other.column ? column < other.column : value < other.value;
  }
};

template <class Source>
struct CountTerms {
  Source source;
  std::span<Index> counts;

  WETOUT_HD void operator()(Index item) const {
    source(item, [&](Index row, Index /*column*/, float /*value*/) { atomic_add(counts[row], 1); });
  }
};

struct StartCounting {
  std::span<Index> counts;
  std::span<std::int64_t> sizes;

  WETOUT_HD void operator()(Index row) const {
    sizes[row] = counts[row];
    counts[row] = 0;
  }
};

template <class Source>
struct PlaceTerms {
  Source source;
  std::span<const std::int64_t> starts;
  std::span<Index> counts;
  std::span<Term> terms;

  WETOUT_HD void operator()(Index item) const {
    source(item, [&](Index row, Index column, float value) {
      terms[starts[row] + atomic_add(counts[row], 1)] = {column, value};
    });
  }
};

/// Sorting by value too makes the sums independent of the order in which threads placed the terms.
struct MergeTerms {
  std::span<const std::int64_t> starts;
  std::span<Index> counts;
  std::span<Term> terms;

  WETOUT_HD void operator()(Index row) const {
    Term* own = terms.data() + starts[row];
    const Index size = counts[row];
    for (Index gap = 1 + size / 8;;
         gap = (gap + 2) / 3) {  // Shell's sort: most rows are short, a hub's is not
      for (Index next = gap; next < size; ++next) {
        const Term term = own[next];
        Index at = next;
        for (; at >= gap && term < own[at - gap]; at -= gap) own[at] = own[at - gap];
        own[at] = term;
      }
      if (gap == 1) break;
    }
    Index kept = 0;
    for (Index next = 0; next < size;) {
      const Index column = own[next].column;
      double sum = 0;
      double magnitude = 0;
      for (; next < size && own[next].column == column; ++next) {
        sum += own[next].value;
        magnitude += std::fabs(own[next].value);
      }
      if (std::fabs(sum) > 1e-7 * magnitude) own[kept++] = {column, static_cast<float>(sum)};
    }
    counts[row] = kept;
  }
};

struct StoreTerms {
  std::span<const std::int64_t> starts;
  std::span<const Term> terms;
  SparseView matrix;

  WETOUT_HD void operator()(Index row) const {
    const Term* term = terms.data() + starts[row];
    for (const Index at : matrix.entries(row)) {
      matrix.columns[at] = term->column;
      matrix.values[at] = (term++)->value;
    }
  }
};

}  // namespace assembly

/// Builds a matrix from terms. `source(item, add)` is a kernel that calls `add(row, column, value)` any
/// number of times, the same way whenever it is run. Terms in one place add up; if they cancel to within
/// round-off, no entry is stored.
template <class Source>
Sparse assemble(Executor& exec, Index rows, Rows items, const Source& source) {
  Array<Index> counts(exec, rows);
  Array<std::int64_t> starts(exec, rows + 1);
  for_each(exec, items, assembly::CountTerms<Source>{source, counts});
  for_each(exec, rows, assembly::StartCounting{counts, starts});
  Array<assembly::Term> terms(exec, lay_end_to_end(exec, starts));
  for_each(exec, items, assembly::PlaceTerms<Source>{source, starts, counts, terms});
  for_each(exec, rows, assembly::MergeTerms{starts, counts, terms});
  Sparse matrix(exec, std::move(counts));
  for_each(exec, rows, assembly::StoreTerms{starts, terms, matrix});
  return matrix;
}

}  // namespace wetout
