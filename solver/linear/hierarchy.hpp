#pragma once
#include <deque>
#include <memory>

#include "solver/linear/preconditioner.hpp"

namespace wetout {

/// One level of the multigrid. All patterns and the prolongator's values are fixed, chosen for the
/// whole matrix; the other values follow the free rows of the finest level.
struct Level {
  Level(Executor& exec, Operator& of)
      : matrix(of),
        computed(of.owned),
        leak(exec, of.size()),
        scale(exec, of.size()),
        b(exec, of.size()),
        x(exec, of.size()),
        y(exec, of.size()) {}

  [[nodiscard]] FirstSweep input() { return {scale, b, x}; }

  Operator& matrix;
  std::unique_ptr<Operator> coarse_matrix;  ///< owns `matrix`, on all levels but the finest

  /// The rows that this rank computes from the finer level. They are the owned ones, but for the first
  /// level that every rank holds whole, where the two exchanges bring the other ranks' rows.
  Rows computed;
  Exchange replicate_rows;
  Exchange replicate_entries;

  Array<float> leak;   ///< a free row's conductance to ground and to held rows
  Array<float> scale;  ///< the smoother
  Array<float> b, x;   ///< the right side, and the guess before the last smoothing
  Array<float> y;      ///< first the residual, then the level's answer; like x, zero in held rows

  // To the next coarser level. P and AP have the ghosts' rows too.
  Sparse prolongator;
  Sparse restrictor;
  Sparse matrix_times_prolongator;
  Exchange product_halo;
};

/// From fine to coarse. The last level is small enough to invert, and every rank holds all of it.
using Hierarchy = std::deque<Level>;

/// Collective. All rows of the matrix must be free.
Hierarchy build_hierarchy(const Communicator& comm, Executor& exec, Operator& matrix);

}  // namespace wetout
