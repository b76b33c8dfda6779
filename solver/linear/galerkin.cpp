#include "solver/linear/galerkin.hpp"

#include <cmath>

#include "solver/parallel/kernels.hpp"

namespace wetout {
namespace {

struct RowSums {
  float all = 0, held = 0, free_magnitude = 0;

  WETOUT_HD RowSums operator+(RowSums other) const {
    return {all + other.all, held + other.held, free_magnitude + other.free_magnitude};
  }
};

struct SetSmoother {
  OperatorView matrix;
  SetView free;
  std::span<float> leak, scale, b, x, y;
  float weight;

  WETOUT_HD void operator()(Index row) const {
    b[row] = x[row] = y[row] = leak[row] = scale[row] = 0;
    if (!free.contains(row)) return;
    const RowSums sums = matrix.edges.sum(row, {}, [&](float c, Index other) {
      return RowSums{c, free.contains(other) ? 0 : c, std::fabs(c)};
    });
    const float absolute_sum = matrix.grounding(row) + sums.all + sums.free_magnitude;
    leak[row] = matrix.grounding(row) + sums.held;
    scale[row] = absolute_sum > 0 ? weight / absolute_sum : 0;
  }
};

/// A row of `A P`, where A is the matrix on the free rows alone.
struct MultiplyByProlongator {
  SparseView edges, prolongator, product;
  SetView free;
  std::span<const float> leak;

  [[nodiscard]] WETOUT_HD float part(Index row, Lane lane) const {
    for (const Index at : product.entries(row, lane)) {
      product.values[at] = free.contains(row) ? entry(row, product.columns[at]) : 0;
    }
    return 0;
  }
  WETOUT_HD void finish(Index /*row*/, float /*sum*/) const {}

  [[nodiscard]] WETOUT_HD float entry(Index row, Index column) const {
    const float own = prolongator.at<4>(row, column);
    return leak[row] * own + edges.sum<2>(row, {}, [&](float c, Index other) {
      return (free.contains(other) ? c : 0) * (own - prolongator.at<4>(other, column));
    });
  }
};

struct MarkCoarseRows {
  SparseView prolongator;
  SetView marked;

  WETOUT_HD void operator()(Index row) const {
    for (const Index at : prolongator.entries(row)) marked.insert(prolongator.columns[at]);
  }
};

/// A row of `R (A P)`. As P's rows sum to 1, the row's sum is R times the fine rows' sums.
struct MultiplyByRestrictor {
  SparseView restrictor, product, edges;
  std::span<const float> fine_leak;
  std::span<float> ground;

  [[nodiscard]] WETOUT_HD float part(Index row, Lane lane) const {
    for (const Index at : edges.entries(row, lane)) {
      const Index column = edges.columns[at];
      edges.values[at] =
          -restrictor.sum<2>(row, {}, [&](float weight, Index fine) { return weight * product.at(fine, column); });
    }
    return restrictor.dot(row, lane, fine_leak);
  }
  WETOUT_HD void finish(Index row, float sum) const { ground[row] = sum; }
};

/// A coarse row that covers no free fine row is all zeros.
struct FreeIfCovering {
  OperatorView matrix;
  SetView free;

  WETOUT_HD void operator()(Index row) const { free.assign(row, matrix.diagonal(row) > 1e-30F); }
};

/// Few rows change at a time, so each entry may as well have a thread of its own.
int lane_for_each_entry(const Sparse& matrix) {
  return static_cast<int>(smaller<std::size_t>(slice_height, 1 + matrix.stored() / larger(matrix.rows(), 1)));
}

}  // namespace

void update_smoother(Executor& exec, Level& level) {
  Operator& matrix = level.matrix;
  for_each(exec, matrix.changed.below(matrix.owned),
           SetSmoother{matrix, matrix.free, level.leak, level.scale, level.b, level.x, level.y, level.smoother_weight()});
}

void update_coarse_level(Executor& exec, Level& fine, Level& coarse) {
  Operator& from = fine.matrix;
  Operator& to = coarse.matrix;
  Sparse& product = fine.matrix_times_prolongator;
  for_each_in_lanes(exec, from.changed.below(from.owned), lane_for_each_entry(product),
                    MultiplyByProlongator{from.edges, fine.prolongator, product, from.free, fine.leak});
  fine.product_halo.forward(product.values());
  from.halo.forward(fine.leak);
  from.halo.forward(from.changed);

  to.changed.clear();
  for_each(exec, from.changed.all(), MarkCoarseRows{fine.prolongator, to.changed});
  for_each_in_lanes(exec, to.changed.within(coarse.computed), lane_for_each_entry(to.edges),
                    MultiplyByRestrictor{fine.restrictor, product, to.edges, fine.leak, to.ground});
  coarse.replicate_entries.forward(to.edges.values());
  coarse.replicate_rows.forward(to.ground);
  coarse.replicate_rows.forward(to.changed);

  for_each(exec, to.changed.below(to.owned), FreeIfCovering{to, to.free});
  to.halo.forward(to.free);
  update_smoother(exec, coarse);
}

}  // namespace wetout
