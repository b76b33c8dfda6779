#pragma once
#include <cmath>

#include "solver/linear/sparse.hpp"

namespace wetout {

/// A kernel's handle on an Operator.
struct OperatorView {
  SparseView edges;
  const float* ground;  ///< null if there is none

  [[nodiscard]] WETOUT_HD float grounding(Index row) const { return ground == nullptr ? 0 : ground[row]; }

  /// This lane's part of `(A x)[row]`, computed in type Real.
  template <class Real, class T>
  [[nodiscard]] WETOUT_HD Real apply(Index row, std::span<T> x, Lane lane = {}) const {
    const Real own = x[row];
    const Real sum = edges.sum(row, lane, [&](float c, Index other) { return c * (own - x[other]); });
    return ground == nullptr || lane.index != 0 ? sum : sum + ground[row] * own;
  }

  template <class Real>
  [[nodiscard, gnu::always_inline]] OfSlice<Real> apply_to_slice(Index first,
                                                                 std::span<const float> x) const {
    OfSlice<Real> own;
    for (Index i = 0; i < slice_height; ++i) own[i] = x[first + i];
    OfSlice<Real> sums =
        edges.sum_slice<Real>(first, [&](Index i, float c, Index other) { return c * (own[i] - x[other]); });
    for (Index i = 0; i < slice_height && ground != nullptr; ++i) sums[i] += ground[first + i] * own[i];
    return sums;
  }

  [[nodiscard]] WETOUT_HD float diagonal(Index row) const {
    return grounding(row) + edges.sum(row, {}, [](float c, Index /*other*/) { return c; });
  }
};

/// One rank's rows of a symmetric matrix, as a graph of conductances c and a conductance s to ground:
///
///     (A x)[i] = s[i] x[i] + sum over j of c[i][j] (x[i] - x[j])
///
/// In this form the rows sum to s exactly, so single precision is enough to store c. Only the free
/// rows are unknowns; the others are held at whatever x has there.
struct Operator {
  /// All rows start free.
  /// @param conductances  a row for each owned node and each ghost. A ghost's row is only used to find
  ///                      the owned rows next to it, and may be empty on coarse levels.
  Operator(Executor& exec, Sparse conductances, Index owned_rows, Exchange ghosts);

  operator OperatorView() const { return {edges, ground.data()}; }
  [[nodiscard]] Index size() const { return edges.rows(); }
  [[nodiscard]] Rows unknowns() const { return free.below(owned); }

  struct Change {
    GlobalIndex toggled = 0;  ///< rows that were freed or held
    GlobalIndex free = 0;     ///< rows that are free now
    WETOUT_HD Change operator+(Change other) const { return {toggled + other.toggled, free + other.free}; }
  };
  /// Frees the rows in `wanted` and holds the rest; sets `changed`. Returns this rank's counts.
  /// Collective, since it brings the ghosts of `wanted` up to date.
  Change set_free(Executor& exec, RowSet& wanted);

  Sparse edges;
  Array<float> ground;
  Index owned;
  Exchange halo;
  RowSet rim;      ///< the rows next to a ghost; unset without a halo
  RowSet stacked;  ///< the owned rows that lie on the row before them, in columns through a thin part; may be
                   ///< unset
  RowSet free;
  RowSet changed;  ///< the rows that the last change freed or held, and their neighbours

 private:
  RowSet toggled_;
};

}  // namespace wetout
