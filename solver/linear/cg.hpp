#pragma once
#include <limits>
#include <map>
#include <memory>
#include <stdexcept>

#include "solver/linear/library_product.hpp"
#include "solver/linear/preconditioner.hpp"
#include "solver/parallel/reduction.hpp"

namespace wetout {

/// The numbers went wrong, on all ranks alike. The machine is sound, and may go on with another problem.
struct NoConvergence : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A solve stops when all of these hold.
struct Tolerance {
  static constexpr double any = std::numeric_limits<double>::infinity();
  double error_energy = any;       ///< `e' A e` of the error e, which CG estimates for free
  double relative_residual = any;  ///< the residual's length over the first one's
  double weighted_residual = any;  ///< the largest of the residuals times the solver's weights
};

/// Preconditioned conjugate gradients on an Operator's free rows. The solution and the residual are in
/// double precision, the preconditioner and the search direction in single. All calls are collective.
class ConjugateGradients {
 public:
  /// The matrix and the weights must outlive the solver, and from now on the matrix must change only
  /// through it.
  /// @param weights  of the owned rows, for Tolerance::weighted_residual; may be empty
  ConjugateGradients(const Communicator& comm, Executor& exec, Operator& matrix,
                     std::unique_ptr<Preconditioner> preconditioner, Product product = Product::wetout,
                     std::span<const float> weights = {});
  /// With multigrid.
  ConjugateGradients(const Communicator& comm, Executor& exec, Hierarchy& hierarchy)
      : ConjugateGradients(comm, exec, hierarchy.matrix(), make_multigrid(exec, hierarchy)) {}

  /// Makes the rows in `wanted` the free ones, at a cost that follows the number that change.
  /// Returns the counts of all ranks.
  /// @param rewrite  may then change the matrix's values, and adds those rows to its `changed`
  Operator::Change set_free(RowSet& wanted, const std::function<void()>& rewrite = {});

  struct Iteration {
    double alpha;     ///< how far it went along its direction
    double beta;      ///< how much of the last direction that kept
    double residual;  ///< its length over the first one's
  };
  using Observer = std::function<void(const Iteration&)>;

  /// Solves `A x + sink = 0` in the free rows, starting from `x`, whose other rows are held; then brings
  /// its ghosts up to date. An empty sink is zero. Returns the iterations; throws if it cannot converge.
  /// @param observe  is called after each iteration; the tolerance must be on the relative residual alone
  int solve(std::span<double> x, std::span<const double> sink, Tolerance tolerance,
            const Observer& observe = {});

  struct ResidualSize {
    double squared = 0;
    Largest weighted;
    WETOUT_HD ResidualSize operator+(const ResidualSize& other) const {
      return {squared + other.squared, weighted + other.weighted};
    }
  };
  /// They stay in the executor's memory, so that on one rank an iteration needs nothing from the host.
  struct Scalars {
    double rz, previous_rz, pq;
    ResidualSize residual;  ///< on this rank
  };

 private:
  void iterate(std::span<double> x);
  void multiply_direction();
  /// Where a kernel is to leave a part of the sum that is meant for `whole`.
  double* part_of(double* whole);
  /// Adds up all ranks' parts.
  void complete(double* whole);

  Communicator comm_;
  Executor& exec_;
  Operator& matrix_;
  std::unique_ptr<Preconditioner> preconditioner_;
  MatrixProduct library_product_;
  std::span<const float> weights_;
  Array<double> residual_;
  Array<float> direction_;
  Array<double> wide_direction_;  ///< only for the library's product
  Array<double> product_;
  Array<Scalars> scalars_;
  Array<Scalars> reported_;  ///< a copy that the host can read
  Array<double> parts_;      ///< of a sum over several ranks, where the host can read them
  int parts_used_ = 0;
  double caution_ = 1;                       ///< a factor on the tolerance for the error
  Index free_rows_;                          ///< of this rank
  std::map<const double*, Replay> replays_;  ///< of an iteration, for each solution array
};

}  // namespace wetout
