#include <cmath>

#include "solver/linear/cg_kernels.hpp"
#include "solver/parallel/kernels.hpp"
#include "solver/parallel/stopwatch.hpp"
#include "src/bench/probes/by_hand.hpp"
#include "src/bench/probes/lattice.hpp"
#include "src/bench/probes/tests.hpp"

namespace wetout::probes {
namespace {

/// From x = 0, with an uneven source. Returns the squared residual.
struct Start {
  OperatorView matrix;
  std::span<float> scale, weights, direction;
  std::span<double> x, residual;
  FirstSweep precondition;

  WETOUT_HD double operator()(Index row) const {
    const auto source = static_cast<float>(row % 7 - 3) + static_cast<float>(row % 1009 - 504) / 4096;
    scale[row] = 1 / matrix.diagonal(row);
    weights[row] = static_cast<float>(1 + row % 3);
    direction[row] = 0;
    x[row] = 0;
    residual[row] = source;
    precondition(row, source);
    return source * source;
  }
};

struct Dot {
  std::span<const float> a, b;

  WETOUT_HD double operator()(Index row) const { return static_cast<double>(a[row]) * b[row]; }
};

/// Both versions work on the same arrays, so that neither is luckier in where its memory lies.
class Iterations {
 public:
  Iterations(Executor& exec, Index rows)
      : exec_(exec),
        matrix_(Lattice{rows}.assemble(exec)),
        scale_(exec, rows),
        weights_(exec, rows),
        b_(exec, rows),
        z_(exec, rows),
        p_(exec, rows),
        x_(exec, rows),
        r_(exec, rows),
        q_(exec, rows),
        sums_(exec, 4),
        scalars_(exec, 2) {}

  double restart() {
    scalars_.clear();
    return reduce(exec_, count(x_), Start{matrix_, scale_, weights_, p_, x_, r_, {scale_, b_, z_}});
  }
  [[nodiscard]] cg::ResidualSize residual() const { return scalars_.download_one(0).residual; }

  Replay through_executor() {
    return exec_.record([this] {
      const Rows rows = matrix_.unknowns();
      cg::Scalars* scalars = scalars_.data();
      reduce_into(exec_, rows, Dot{b_, z_}, &scalars->rz);
      for_each(exec_, rows, cg::TurnDirection{scalars, z_, p_});
      reduce_into(exec_, rows, cg::MultiplyDirection{matrix_, p_, q_}, &scalars->pq);
      reduce_into(exec_, rows, cg::Descend{scalars, scalars + 1, p_, q_, weights_, x_, r_, {scale_, b_, z_}},
                  &scalars->residual);
    });
  }

  Replay by_hand() {
    const SparseView edges = matrix_.edges;
    cg::Scalars* scalars = scalars_.data();
    const PlainCg plain{count(x_),
                        edges.slice_starts,
                        edges.columns,
                        edges.values,
                        matrix_.ground.data(),
                        scale_.data(),
                        weights_.data(),
                        b_.data(),
                        z_.data(),
                        p_.data(),
                        x_.data(),
                        r_.data(),
                        q_.data(),
                        &scalars->previous_rz,
                        &scalars->residual.squared,
                        &scalars->residual.weighted.value};
    if (exec_.is_gpu()) return iteration_in_cuda(plain, sums_.data(), exec_.launcher().stream);
    return [plain, threads = exec_.launcher().workers] { iterate_with_openmp(plain, threads); };
  }

 private:
  Executor& exec_;
  Operator matrix_;
  Array<float> scale_, weights_, b_, z_, p_;
  Array<double> x_, r_, q_, sums_;
  Array<cg::Scalars> scalars_;
};

/// Whether a few iterations of each lower the residual, and to the same size.
bool agree(Iterations& problem, const Replay& first, const Replay& second) {
  double start = 0;
  const auto residual_after = [&](const Replay& iterate) {
    start = problem.restart();
    for (int iteration = 0; iteration < 3; ++iteration) iterate();
    return problem.residual();
  };
  const cg::ResidualSize one = residual_after(first);
  const cg::ResidualSize other = residual_after(second);
  const auto close = [](double a, double b) { return std::fabs(a - b) < 1e-5 * a; };
  return one.squared < start && close(one.squared, other.squared) &&
         close(one.weighted.value, other.weighted.value);
}

}  // namespace

Figures executor_overhead(const Team& team, double seconds) {
  const Stopwatch watch;
  const bool gpu = team.exec.is_gpu();
  Iterations problem(team.exec, (gpu ? 4'000'000 : 1'000'000) / team.sharing);
  const Replay ours = problem.through_executor();
  const Replay plain = problem.by_hand();
  const bool verified = agree(problem, ours, plain);

  const int repeats = gpu ? 4 : 1;  // beside which the wait for a GPU is small
  const auto time = [&](const Replay& iterate) {
    return team.time([&] {
      for (int repeat = 0; repeat < repeats; ++repeat) iterate();
    }) / repeats;
  };
  std::vector<double> ratios, our_times, plain_times;
  while (count(ratios) < 5 || (count(ratios) < 500 && !team.comm.any(watch.seconds() > seconds))) {
    if (count(ratios) % 16 == 15) problem.restart();  // long before the residual underflows
    // In turn, and each first as often as second, so that a drift in the machine's speed cancels.
    const bool ours_first = count(ratios) % 2 == 0;
    if (ours_first) our_times.push_back(time(ours));
    plain_times.push_back(time(plain));
    if (!ours_first) our_times.push_back(time(ours));
    ratios.push_back(our_times.back() / plain_times.back());
  }
  return {{"overhead.executor",
           gpu ? "4,000,000 rows of 7" : "1,000,000 rows of 7",
           "",
           ratios,
           verified,
           {{"executor_seconds", median(our_times)},
            {"by_hand_seconds", median(plain_times)},
            {"lower_quartile", quantile(ratios, 0.25)},
            {"upper_quartile", quantile(ratios, 0.75)}}}};
}

}  // namespace wetout::probes
