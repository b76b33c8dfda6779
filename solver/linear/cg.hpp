#pragma once
#include <map>
#include <memory>

#include "solver/linear/library_product.hpp"
#include "solver/linear/preconditioner.hpp"
#include "solver/linear/solver_options.hpp"

namespace wetout {

/// A solve stops at whichever of these it reaches first.
struct Tolerance {
  double error_energy = 0;       ///< `e' A e` of the error e, which CG estimates for free
  double relative_residual = 0;  ///< of the residual's length to the first one's
};

/// Preconditioned conjugate gradients on an Operator's free rows. The solution and the residual are in
/// double precision, the preconditioner and the search direction in single. All calls are collective.
class ConjugateGradients {
 public:
  /// The hierarchy must outlive the solver, and from now on its matrix must change only through it.
  ConjugateGradients(const Communicator& comm, Executor& exec, Hierarchy& hierarchy, SolverOptions options);

  /// Makes the rows in `wanted` the free ones, at a cost that follows the number that change.
  /// Returns the counts of all ranks.
  Operator::Change set_free(RowSet& wanted);

  /// Solves `A x + sink = 0` in the free rows, starting from `x`, whose other rows are held; then brings
  /// its ghosts up to date. An empty sink is zero. Returns the iterations; throws if it cannot converge.
  int solve(std::span<double> x, std::span<const double> sink, Tolerance tolerance);

  /// They stay in the executor's memory, so that on one rank an iteration needs nothing from the host.
  struct Scalars {
    double rz, previous_rz, pq, rr;
  };

 private:
  void iterate(std::span<double> x);
  void multiply_direction();
  void sum_over_ranks(double* value);

  Communicator comm_;
  Executor& exec_;
  Operator& matrix_;
  std::unique_ptr<Preconditioner> preconditioner_;
  MatrixProduct library_product_;
  Array<double> residual_;
  Array<float> direction_;
  Array<double> wide_direction_;  ///< only for the library's product
  Array<double> product_;
  Array<Scalars> scalars_;
  Array<Scalars> reported_;                  ///< a copy that the host can read
  std::map<const double*, Replay> replays_;  ///< of an iteration, for each solution array
};

}  // namespace wetout
