#include "solver/linear/cg.hpp"

#include <cmath>
#include <limits>
#include <numeric>
#include <string>
#include <utility>

#include "solver/linear/cg_kernels.hpp"
#include "solver/parallel/kernels.hpp"

namespace wetout {
namespace {

using namespace cg;

constexpr int most_horizons = 2000;
constexpr int most_parts = 2;
constexpr double harmless_contrast = 300;

}  // namespace

ConjugateGradients::ConjugateGradients(const Communicator& comm, Executor& exec, Operator& matrix,
                                       std::unique_ptr<Preconditioner> preconditioner, Product product,
                                       std::span<const float> weights)
    : comm_(comm),
      exec_(exec),
      matrix_(matrix),
      preconditioner_(std::move(preconditioner)),
      weights_(weights),
      residual_(exec, matrix_.owned),
      direction_(exec, matrix_.size()),
      product_(exec, matrix_.owned),
      scalars_(exec, 1),
      reported_(exec, 1, Executor::Memory::shared),
      parts_(exec, comm.size() == 1 ? 0 : most_parts + 1, Executor::Memory::shared),
      free_rows_(matrix_.owned) {
  // Otherwise CG idles for long before it finds such a region's error, and would take the idling for the end.
  if (!preconditioner_->sees_contrast()) {
    const DiagonalRange range = comm.combine(reduce(exec, matrix.owned, MeasureDiagonal{matrix}));
    caution_ = std::pow(std::min(1.0, harmless_contrast * range.least.value / range.most.value), 2);
  }
  if (product == Product::cusparse) {
    library_product_ = make_cusparse_product(exec, matrix_);
    wide_direction_ = Array<double>(exec, matrix_.size());
  }
}

Operator::Change ConjugateGradients::set_free(RowSet& wanted, const std::function<void()>& rewrite) {
  const Operator::Change own = matrix_.set_free(exec_, wanted);
  free_rows_ = static_cast<Index>(own.free);
  const Operator::Change change = comm_.combine(own);
  if (rewrite) rewrite();
  if (change.toggled > 0 || rewrite) preconditioner_->update();
  if (rewrite && library_product_) library_product_ = make_cusparse_product(exec_, matrix_);
  return change;
}

double* ConjugateGradients::part_of(double* whole) {
  return comm_.size() == 1 ? whole : parts_.data() + parts_used_++;
}

void ConjugateGradients::complete(double* whole) {
  if (comm_.size() == 1) return;
  exec_.synchronize();
  double* const sum = parts_.data() + most_parts;
  *sum = comm_.combine(std::accumulate(parts_.data(), parts_.data() + std::exchange(parts_used_, 0), 0.0));
  exec_.copy_later(whole, sum, sizeof(*sum));
}

void ConjugateGradients::multiply_direction() {
  double* pq = &scalars_.data()->pq;
  if (!library_product_) {
    return matrix_.halo.forward_for(direction_, matrix_.unknowns(), matrix_.rim, [&](Rows rows) {
      reduce_into(exec_, rows, MultiplyDirection{matrix_, direction_, product_}, part_of(pq));
    });
  }
  matrix_.halo.forward(direction_);
  for_each(exec_, matrix_.size(), Copy<float, double>{direction_, wide_direction_});
  library_product_(wide_direction_, product_);
  reduce_into(exec_, matrix_.unknowns(), Dot{wide_direction_, product_}, part_of(pq));
}

void ConjugateGradients::iterate(std::span<double> x) {
  Scalars* scalars = scalars_.data();
  const Rows rows = matrix_.unknowns();
  preconditioner_->apply(part_of(&scalars->rz));
  complete(&scalars->rz);
  for_each(exec_, rows, TurnDirection{scalars, preconditioner_->output(), direction_});
  multiply_direction();
  complete(&scalars->pq);
  reduce_into(exec_, rows,
              Descend{scalars, reported_.data(), direction_, product_, weights_, x, residual_,
                      preconditioner_->input()},
              &scalars->residual);
}

int ConjugateGradients::solve(std::span<double> x, std::span<const double> sink, Tolerance tolerance,
                              const Observer& observe) {
  Account& account = exec_.account();
  const Account::Phase phase(account, "solve");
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
              &reported_.data()->residual);
  double first_squared = 0;
  double target = Tolerance::any;
  if (tolerance.relative_residual < Tolerance::any) {
    exec_.synchronize();
    first_squared = comm_.combine(last.residual.squared);
    target = std::pow(tolerance.relative_residual, 2) * first_squared;
  }

  // Each iteration takes a known energy out of the error. What the last few took estimates what is left;
  // the slower the solve has been, the more of them it takes.
  std::vector<double> gains;
  const auto computing = [&] { return account.spending()[Activity::kernels].seconds; };
  const double before = computing();
  const int horizon = preconditioner_->horizon();
  for (bool done = false; !done;) {
    iteration();
    exec_.synchronize();
    gains.push_back(last.rz * ratio(last.rz, last.pq));
    if (!std::isfinite(last.rz + last.pq) || count(gains) > most_horizons * horizon) {
      throw NoConvergence(
          "the pressure solve did not converge in " + std::to_string(gains.size()) +
          " iterations. Look for nearly flat elements with wetout check, or for extreme permeabilities.");
    }
    const int window = tolerance.error_energy < Tolerance::any ? std::max(horizon, count(gains) / 5) : 1;
    const bool error_is_small =
        count(gains) >= window &&
        std::accumulate(gains.end() - window, gains.end(), 0.0) <= caution_ * tolerance.error_energy;
    done = gains.back() <= 1e-40 * gains.front();
    if (!error_is_small) continue;
    const ResidualSize size = comm_.combine(last.residual);
    done = done || (size.squared <= target && size.weighted.value <= tolerance.weighted_residual);
    if (observe)
      observe({ratio(last.rz, last.pq), ratio(last.rz, last.previous_rz),
               std::sqrt(ratio(size.squared, first_squared))});
  }
  Traffic each = preconditioner_->traffic();
  each.add(matrix_.edges, 88.0 * matrix_.owned);
  const double times = count(gains) * static_cast<double>(free_rows_) / std::max(matrix_.owned, 1);
  account.count_solve(computing() - before, times * each.bytes, times * (each.flops + 12.0 * matrix_.owned));
  matrix_.halo.forward(x);
  return count(gains);
}

}  // namespace wetout
