#pragma once
#include <cmath>

#include "solver/linear/cg.hpp"

namespace wetout::cg {

using Scalars = ConjugateGradients::Scalars;
using ResidualSize = ConjugateGradients::ResidualSize;

/// Zero once the residual has vanished, so that an iteration too many changes nothing.
WETOUT_HD double ratio(double numerator, double denominator) {
  return denominator > 0 ? numerator / denominator : 0;
}

struct DiagonalRange {
  Smallest least;
  Largest most;
  WETOUT_HD DiagonalRange operator+(const DiagonalRange& other) const {
    return {least + other.least, most + other.most};
  }
};

struct MeasureDiagonal {
  OperatorView matrix;

  WETOUT_HD DiagonalRange operator()(Index row) const {
    const double diagonal = matrix.diagonal(row);
    return diagonal > 0 ? DiagonalRange{{diagonal}, {diagonal}} : DiagonalRange{};
  }
};

struct StartResidual {
  OperatorView matrix;
  std::span<const double> x, sink;
  std::span<double> residual;
  FirstSweep precondition;

  WETOUT_HD ResidualSize operator()(Index row) const {
    const double r = -matrix.apply<double>(row, x) - (sink.empty() ? 0 : sink[row]);
    residual[row] = r;
    precondition(row, static_cast<float>(r));
    return {r * r, {}};
  }
};

struct TurnDirection {
  const Scalars* scalars;
  std::span<const float> preconditioned;
  std::span<float> direction;
  float beta = 0;

  WETOUT_HD void prepare() { beta = static_cast<float>(ratio(scalars->rz, scalars->previous_rz)); }
  WETOUT_HD void operator()(Index row) const { direction[row] = preconditioned[row] + beta * direction[row]; }
};

/// Returns the direction times its product.
struct MultiplyDirection {
  OperatorView matrix;
  std::span<const float> direction;
  std::span<double> product;

  WETOUT_HD double operator()(Index row) const { return finish(row, matrix.apply<double>(row, direction)); }
  [[nodiscard]] OfSlice<double> slice_parts(Index first) const {
    return matrix.apply_to_slice<double>(first, direction);
  }
  [[nodiscard]] WETOUT_HD double finish(Index row, double q) const {
    product[row] = q;
    return q * direction[row];
  }
};

struct Dot {
  std::span<const double> a, b;

  WETOUT_HD double operator()(Index row) const { return a[row] * b[row]; }
};

/// Ends an iteration. Its sum must go to the scalars' `residual`.
struct Descend {
  Scalars *scalars, *reported;
  std::span<const float> direction;
  std::span<const double> product;
  std::span<const float> weights;  ///< may be empty
  std::span<double> x, residual;
  FirstSweep precondition;
  double alpha = 0;

  WETOUT_HD void prepare() { alpha = ratio(scalars->rz, scalars->pq); }
  WETOUT_HD ResidualSize operator()(Index row) const {
    const double r = residual[row] - alpha * product[row];
    const double weighted =
        weights.empty() ? 0 : std::fabs(r) * weights[row];  // a GPU loads before it stores
    x[row] += alpha * direction[row];
    residual[row] = r;
    precondition(row, static_cast<float>(r));
    return {r * r, {weighted}};
  }
  WETOUT_HD void conclude() const {
    *reported = *scalars;
    scalars->previous_rz = scalars->rz;
  }
};

}  // namespace wetout::cg
