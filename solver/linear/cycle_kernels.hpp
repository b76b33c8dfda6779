#pragma once
#include "solver/linear/preconditioner.hpp"

namespace wetout::cycle {

struct Residual {
  OperatorView matrix;
  std::span<const float> b, x;
  std::span<float> residual;

  [[nodiscard]] WETOUT_HD float part(Index row, Lane lane) const { return matrix.apply<float>(row, x, lane); }
  WETOUT_HD void finish(Index row, float product) const { residual[row] = b[row] - product; }
};

struct Restrict {
  SparseView restrictor;
  std::span<const float> residual;
  FirstSweep coarse;

  [[nodiscard]] WETOUT_HD float part(Index row, Lane lane) const {
    return restrictor.dot(row, lane, residual);
  }
  WETOUT_HD void finish(Index row, float sum) const { coarse(row, sum); }
};

struct SweepAgain {
  FirstSweep sweep;

  WETOUT_HD void operator()(Index row) const { sweep(row, sweep.b[row]); }
};

struct SolveDense {
  std::span<const double> inverse;
  std::span<const float> b;
  std::span<float> y;

  WETOUT_HD void operator()(Index row) const {
    double sum = 0;
    for (std::size_t column = 0; column < b.size(); ++column)
      sum += inverse[column * b.size() + row] * b[column];
    y[row] = static_cast<float>(sum);
  }
};

struct Prolong {
  SparseView prolongator;
  std::span<const float> correction;
  float gain;
  std::span<float> x;

  WETOUT_HD void operator()(Index row) const { x[row] += gain * prolongator.dot<4>(row, {}, correction); }
};

/// Returns the row's part of the right side times the answer.
struct Smooth {
  OperatorView matrix;
  std::span<const float> scale, b, x;
  std::span<float> y;

  [[nodiscard]] WETOUT_HD float part(Index row, Lane lane) const { return matrix.apply<float>(row, x, lane); }
  WETOUT_HD double finish(Index row, float product) const {
    const float right = b[row];
    const float answer = x[row] + scale[row] * (right - product);
    y[row] = answer;
    return double{right} * answer;
  }
};

}  // namespace wetout::cycle
