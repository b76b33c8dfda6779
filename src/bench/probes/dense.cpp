#include <cmath>

#include "solver/parallel/kernels.hpp"
#include "src/bench/probes/dense_library.hpp"
#include "src/bench/probes/tests.hpp"

namespace wetout::probes {
namespace {

constexpr double epsilon = 0x1p-53;
constexpr double largest_scaled_residual = 16;  // HPL's threshold

/// Uniform between -0.5 and 0.5, by SplitMix64's hash of the position.
struct Randomize {
  std::uint64_t seed;
  std::span<double> values;

  WETOUT_HD void operator()(Index i) const {
    std::uint64_t bits = ((seed << 32U) + i) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30U) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27U) * 0x94d049bb133111ebU;
    values[i] = static_cast<double>((bits ^ bits >> 31U) >> 11U) * 0x1p-53 - 0.5;
  }
};

/// Returns the row's sum of magnitudes.
struct MultiplyVector {
  std::span<const double> matrix, x;
  std::span<double> y;

  WETOUT_HD Largest operator()(Index row) const {
    double sum = 0;
    double magnitudes = 0;
    for (std::size_t column = 0; column < x.size(); ++column) {
      const double entry = matrix[column * x.size() + row];
      sum += entry * x[column];
      magnitudes += std::fabs(entry);
    }
    y[row] = sum;
    return {magnitudes};
  }
};

void randomize(Executor& exec, Array<double>& values, std::uint64_t seed) {
  for_each(exec, count(values), Randomize{seed, values});
}

/// Sets `y = matrix x`, and returns the matrix's infinity norm.
double multiply(Executor& exec, const Array<double>& matrix, const Array<double>& x, Array<double>& y) {
  return reduce(exec, count(x), MultiplyVector{matrix, x, y}).value;
}

/// The infinity norm of `a - b`, or of `a`. It is infinite if any entry is not a number.
double distance(const Array<double>& a, const Array<double>& b = {}) {
  const std::vector<double> first = a.download();
  const std::vector<double> second = b.download();
  double largest = 0;
  for (Index i = 0; i < count(first); ++i) {
    const double difference = std::fabs(first[i] - (second.empty() ? 0 : second[i]));
    largest = std::isnan(difference) ? HUGE_VAL : std::max(largest, difference);
  }
  return largest;
}

Figure dense_figure(const Team& team, const char* name, int n, double flops, std::vector<double> times,
                    double scaled_residual) {
  return {name,
          "order " + std::to_string(n),
          "flop/s",
          rates(team.amount(flops), std::move(times)),
          scaled_residual < largest_scaled_residual,
          {{"scaled_residual", scaled_residual}}};
}

Figure dgemm(const Team& team, DenseLibrary& library, int n, double seconds) {
  Executor& exec = team.exec;
  Array<double> a(exec, n * n), b(exec, n * n), c(exec, n * n);
  randomize(exec, a, 1);
  randomize(exec, b, 2);
  std::vector<double> times =
      team.sample(seconds, [&] { library.multiply(n, a.data(), b.data(), c.data()); });

  // Freivalds's check: c x = a (b x) for a random x.
  Array<double> x(exec, n), bx(exec, n), abx(exec, n), cx(exec, n);
  randomize(exec, x, 3);
  multiply(exec, b, x, bx);
  const double scale = multiply(exec, a, bx, abx) * distance(bx);
  multiply(exec, c, x, cx);
  return dense_figure(team, "dgemm", n, 2.0 * n * n * n, std::move(times),
                      distance(cx, abx) / (epsilon * scale * n));
}

Figure lu(const Team& team, DenseLibrary& library, int n, double seconds) {
  Executor& exec = team.exec;
  Array<double> a(exec, n * n), x(exec, n), b(exec, n), ax(exec, n);
  Array<int> pivots(exec, n);
  const auto pose = [&](Array<double>& side) {
    randomize(exec, a, 4);
    randomize(exec, side, 5);
  };
  std::vector<double> times =
      team.sample(seconds, [&] { library.solve(n, a.data(), pivots.data(), x.data()); }, [&] { pose(x); });

  pose(b);
  const double scale = multiply(exec, a, x, ax) * distance(x) + distance(b);
  return dense_figure(team, "lu", n, (2.0 / 3 * n + 1.5) * n * n, std::move(times),
                      distance(ax, b) / (epsilon * scale * n));
}

}  // namespace

Figures dense(const Team& team, double seconds) {
  const bool gpu = team.exec.is_gpu();
  const auto library = gpu ? make_gpu_blas(team.exec) : make_blas(team.exec.launcher().workers);
  return {dgemm(team, *library, gpu ? 4096 : 1024, seconds / 2),
          lu(team, *library, gpu ? 4096 : 1536, seconds / 2)};
}

}  // namespace wetout::probes
