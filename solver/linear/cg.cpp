#include "solver/linear/cg.hpp"

#include <cmath>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <string>

#include "solver/parallel/kernels.hpp"

namespace wetout {
namespace {

using Scalars = ConjugateGradients::Scalars;

constexpr int most_horizons = 2000;

/// Zero once the residual has vanished, so that an iteration too many changes nothing.
WETOUT_HD double ratio(double numerator, double denominator) { return denominator > 0 ? numerator / denominator : 0; }

/// Returns the residual's square.
struct StartResidual {
  OperatorView matrix;
  std::span<const double> x, sink;
  std::span<double> residual;
  FirstSweep precondition;

  WETOUT_HD double operator()(Index row) const {
    const double r = -matrix.apply<double>(row, x) - (sink.empty() ? 0 : sink[row]);
    residual[row] = r;
    precondition(row, static_cast<float>(r));
    return r * r;
  }
};

struct TurnDirection {
  const Scalars* scalars;
  std::span<const float> preconditioned;
  std::span<float> direction;

  WETOUT_HD void operator()(Index row) const {
    const auto beta = static_cast<float>(ratio(scalars->rz, scalars->previous_rz));
    direction[row] = preconditioned[row] + beta * direction[row];
  }
};

/// Returns the direction times its product.
struct MultiplyDirection {
  OperatorView matrix;
  std::span<const float> direction;
  std::span<double> product;

  WETOUT_HD double operator()(Index row) const {
    const auto q = matrix.apply<double>(row, direction);
    product[row] = q;
    return q * direction[row];
  }
};

struct Widen {
  std::span<const float> from;
  std::span<double> to;

  WETOUT_HD void operator()(Index row) const { to[row] = from[row]; }
};

struct Dot {
  std::span<const double> a, b;

  WETOUT_HD double operator()(Index row) const { return a[row] * b[row]; }
};

/// Returns the residual's square.
struct Descend {
  const Scalars* scalars;
  std::span<const float> direction;
  std::span<const double> product;
  std::span<double> x, residual;
  FirstSweep precondition;

  WETOUT_HD double operator()(Index row) const {
    const double alpha = ratio(scalars->rz, scalars->pq);
    const double r = residual[row] - alpha * product[row];
    x[row] += alpha * direction[row];
    residual[row] = r;
    precondition(row, static_cast<float>(r));
    return r * r;
  }
};

struct EndIteration {
  Scalars* scalars;
  Scalars* reported;

  WETOUT_HD void operator()(Index /*only*/) const {
    *reported = *scalars;
    scalars->previous_rz = scalars->rz;
  }
};

}  // namespace

ConjugateGradients::ConjugateGradients(const Communicator& comm, Executor& exec, Hierarchy& hierarchy,
                                       SolverOptions options)
    : comm_(comm),
      exec_(exec),
      matrix_(hierarchy.matrix()),
      preconditioner_(options.preconditioner == Preconditioning::jacobi ? make_jacobi(comm, exec, matrix_)
                                                                        : make_multigrid(exec, hierarchy)),
      residual_(exec, matrix_.owned),
      direction_(exec, matrix_.size()),
      product_(exec, matrix_.owned),
      scalars_(exec, 1),
      reported_(exec, 1, Executor::Memory::shared) {
  if (options.product == Product::cusparse) {
    library_product_ = make_cusparse_product(exec, matrix_);
    wide_direction_ = Array<double>(exec, matrix_.size());
  }
}

Operator::Change ConjugateGradients::set_free(RowSet& wanted) {
  const Operator::Change change = comm_.combine(matrix_.set_free(exec_, wanted));
  if (change.toggled > 0) preconditioner_->update();
  return change;
}

void ConjugateGradients::sum_over_ranks(double* value) {
  if (comm_.size() == 1) return;
  double sum = 0;
  exec_.copy(&sum, value, sizeof(sum));
  sum = comm_.combine(sum);
  exec_.copy(value, &sum, sizeof(sum));
}

void ConjugateGradients::multiply_direction() {
  double* pq = &scalars_.data()->pq;
  if (!library_product_) {
    return reduce_into(exec_, matrix_.unknowns(), MultiplyDirection{matrix_, direction_, product_}, pq);
  }
  for_each(exec_, matrix_.size(), Widen{direction_, wide_direction_});
  library_product_(wide_direction_, product_);
  reduce_into(exec_, matrix_.unknowns(), Dot{wide_direction_, product_}, pq);
}

void ConjugateGradients::iterate(std::span<double> x) {
  Scalars* scalars = scalars_.data();
  const Rows rows = matrix_.unknowns();
  preconditioner_->apply(&scalars->rz);
  sum_over_ranks(&scalars->rz);
  for_each(exec_, rows, TurnDirection{scalars, preconditioner_->output(), direction_});
  matrix_.halo.forward(direction_);
  multiply_direction();
  sum_over_ranks(&scalars->pq);
  reduce_into(exec_, rows, Descend{scalars, direction_, product_, x, residual_, preconditioner_->input()},
              &scalars->rr);
  for_each(exec_, 1, EndIteration{scalars, reported_.data()});
}

int ConjugateGradients::solve(std::span<double> x, std::span<const double> sink, Tolerance tolerance) {
  Replay& iteration = replays_[x.data()];
  if (!iteration) {
    iteration = [this, x] { iterate(x); };
    if (!library_product_) iteration = replay_if_alone(comm_, exec_, iteration);
  }
  matrix_.halo.forward(x);
  direction_.clear();
  scalars_.clear();
  const Scalars& last = *reported_.data();
  reduce_into(exec_, matrix_.unknowns(), StartResidual{matrix_, x, sink, residual_, preconditioner_->input()},
              &reported_.data()->rr);
  const auto residual_length = [&] {
    exec_.synchronize();
    return std::sqrt(comm_.combine(last.rr));
  };
  const bool watch_residual = tolerance.relative_residual > 0;
  const double target = watch_residual ? tolerance.relative_residual * residual_length() : 0;

  // Each iteration takes a known energy out of the error. What the last few took estimates what is left;
  // the slower the solve has been, the more of them it takes.
  std::vector<double> gains;
  const int horizon = preconditioner_->horizon();
  for (bool done = false; !done;) {
    iteration();
    exec_.synchronize();
    gains.push_back(last.rz * ratio(last.rz, last.pq));
    if (!std::isfinite(last.rz + last.pq) || count(gains) > most_horizons * horizon) {
      throw std::runtime_error("the pressure solve did not converge in " + std::to_string(gains.size()) +
                               " iterations. Look for nearly flat elements or extreme permeabilities.");
    }
    const int window = std::max(horizon, count(gains) / 5);
    done = gains.back() == 0 || (watch_residual && residual_length() <= target) ||
           (count(gains) >= window && std::accumulate(gains.end() - window, gains.end(), 0.0) <= tolerance.error_energy);
  }
  matrix_.halo.forward(x);
  return count(gains);
}

}  // namespace wetout
