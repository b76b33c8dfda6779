#pragma once
#include <memory>

#include "solver/linear/hierarchy.hpp"
#include "solver/linear/solver_options.hpp"

namespace wetout {

/// A preconditioner starts by scaling its input `b` into a first guess `x`. The kernel that computes
/// `b` does that in passing, through this, which saves a trip through memory.
struct FirstSweep {
  std::span<const float> scale;
  std::span<float> b, x;

  WETOUT_HD void operator()(Index row, float value) const {
    b[row] = value;
    x[row] = scale[row] * value;
  }
};

/// What kernels move and compute. An array counts once for a read and once for a write, and a matrix with its
/// padding.
struct Traffic {
  double bytes = 0, flops = 0;

  /// Of products with a matrix.
  void add(const Sparse& matrix, double vector_bytes, double times = 1) {
    bytes += times * (8 * static_cast<double>(matrix.stored()) + vector_bytes);
    flops += times * 2 * static_cast<double>(matrix.stored());
  }
};

/// An approximate inverse of an Operator on its free rows, in single precision.
class Preconditioner {
 public:
  Preconditioner() = default;
  Preconditioner(const Preconditioner&) = delete;
  Preconditioner& operator=(const Preconditioner&) = delete;
  virtual ~Preconditioner() = default;

  /// Catches up with the operator's changed rows. Collective.
  virtual void update() = 0;

  [[nodiscard]] virtual FirstSweep input() = 0;
  /// Sets `output`, and `*product` to this rank's part of input times output. Collective. On one rank it
  /// never waits for the executor.
  virtual void apply(double* product) = 0;
  [[nodiscard]] virtual std::span<const float> output() const = 0;

  /// About how many CG iterations it takes for the error to fall severalfold.
  [[nodiscard]] virtual int horizon() const = 0;
  /// Whether it sees that a region far more permeable than the rest moves as one.
  [[nodiscard]] virtual bool sees_contrast() const { return false; }
  /// Of one `apply` on this rank, were all rows free.
  [[nodiscard]] virtual Traffic traffic() const = 0;
};

/// The one that the options name. Collective, as are those below.
/// @param hierarchy         of the matrix; only multigrid needs it
/// @param subdomain_of_row  for the owned rows; only Schwarz needs them
std::unique_ptr<Preconditioner> make_preconditioner(const Communicator& comm, Executor& exec,
                                                    Operator& matrix, const SolverOptions& options,
                                                    Hierarchy* hierarchy,
                                                    std::span<const int> subdomain_of_row = {});

/// @param divides  by the diagonal; if not, it is no preconditioner at all
std::unique_ptr<Preconditioner> make_jacobi(const Communicator& comm, Executor& exec, Operator& matrix,
                                            bool divides);
/// No subdomain has rows on two ranks.
std::unique_ptr<Preconditioner> make_schwarz(const Communicator& comm, Executor& exec, Operator& matrix,
                                             const SolverOptions& options,
                                             std::span<const int> subdomain_of_row);
/// It keeps the hierarchy up to date from then on.
std::unique_ptr<Preconditioner> make_multigrid(Executor& exec, Hierarchy& hierarchy);

}  // namespace wetout
