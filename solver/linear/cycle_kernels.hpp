#pragma once
#include "solver/linear/preconditioner.hpp"

namespace wetout::cycle {

struct Residual {
  OperatorView matrix;
  std::span<const float> b, x;
  std::span<float> residual;

  [[nodiscard]] WETOUT_HD float part(Index row, Lane lane) const { return matrix.apply<float>(row, x, lane); }
  [[nodiscard]] OfSlice<float> slice_parts(Index first) const {
    return matrix.apply_to_slice<float>(first, x);
  }
  WETOUT_HD void finish(Index row, float product) const { residual[row] = b[row] - product; }
};

struct Restrict {
  SparseView restrictor;
  std::span<const float> residual;
  FirstSweep coarse;

  [[nodiscard]] WETOUT_HD float part(Index row, Lane lane) const {
    return restrictor.dot(row, lane, residual);
  }
  [[nodiscard]] OfSlice<float> slice_parts(Index first) const {
    return restrictor.dot_slice(first, residual);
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

/// Adds the coarse correction to x and smooths the sum, from x's residual and with no product with A.
/// Returns the row's part of the right side times the answer.
struct ProlongAndSmooth {
  SparseView smoothed_prolongator;
  std::span<const float> correction;
  float gain;
  std::span<const float> scale, b, x;
  std::span<float> y;  ///< the residual, and then the answer

  ProlongAndSmooth(Level& fine, const Level& coarse)
      : smoothed_prolongator(fine.matrix_times_prolongator),
        correction(coarse.y),
        gain(fine.correction_gain()),
        scale(fine.scale),
        b(fine.b),
        x(fine.x),
        y(fine.y) {
    smoothed_prolongator.values = fine.smoothed_prolongator.data();
  }

  [[nodiscard]] WETOUT_HD float smoothed(Index row) const { return x[row] + scale[row] * y[row]; }
  [[nodiscard]] WETOUT_HD float part(Index row, Lane lane) const {
    const float own = lane.index == 0 ? smoothed(row) : 0;
    return own + gain * smoothed_prolongator.dot(row, lane, correction);
  }
  [[nodiscard]] OfSlice<float> slice_parts(Index first) const {
    OfSlice<float> parts = smoothed_prolongator.dot_slice(first, correction);
    for (Index i = 0; i < slice_height; ++i) parts[i] = smoothed(first + i) + gain * parts[i];
    return parts;
  }
  WETOUT_HD double finish(Index row, float answer) const {
    y[row] = answer;
    return double{b[row]} * answer;
  }
};

}  // namespace wetout::cycle
