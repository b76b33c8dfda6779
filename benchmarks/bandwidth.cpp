#include "measure.hpp"
#include "solver/linear/cg_kernels.hpp"
#include "solver/linear/cycle_kernels.hpp"
#include "solver/parallel/kernels.hpp"
#include "support/operators.hpp"

namespace wetout::measure {
namespace {

template <class T>
struct Scramble {
  std::span<T> values;

  WETOUT_HD void operator()(Index i) const { values[i] = 1 + static_cast<T>(i % 1009) / 1013; }
};

template <class T>
Array<T> scrambled(Executor& exec, Index size) {
  Array<T> values(exec, size);
  for_each(exec, size, Scramble<T>{values});
  return values;
}

}  // namespace

Figures kernel_bandwidths(const Communicator& comm, Executor& exec, Index side) {
  Operator matrix = test::distribute_graph(comm, exec, test::triangle_grid(side));
  Hierarchy hierarchy(comm, exec, matrix);
  Level& fine = hierarchy.levels()[0];
  Level& coarse = hierarchy.levels()[1];
  const Index size = matrix.size();
  const Rows rows = matrix.unknowns();
  for (Array<float>* values : {&fine.b, &fine.x, &coarse.y}) *values = scrambled<float>(exec, count(*values));
  Array<float> direction = scrambled<float>(exec, size);
  const Array<float> weights = scrambled<float>(exec, size);
  Array<double> x = scrambled<double>(exec, size);
  Array<double> residual = scrambled<double>(exec, size);
  Array<double> product(exec, size);
  Array<cg::Scalars> scalars(exec, {{1e-3, 1, 1, {}}, {}});
  cg::Scalars* results = scalars.data() + 1;

  // Each array counts once for a read and once for a write, and a matrix with its padding.
  const auto bytes_of = [](const Sparse& sparse) { return 8.0 * static_cast<double>(sparse.stored()); };
  const double operator_bytes = bytes_of(matrix.edges) + 4.0 * size;
  const double coarse_size = coarse.matrix.size();
  Figures figures;
  const auto time = [&](const std::string& name, double bytes, auto launch) {
    figures[name] = bytes / best_time(exec, 10, launch);
  };
  time("residual", operator_bytes + 12.0 * size, [&] {
    for_each_in_lanes(exec, rows, matrix.edges.lanes(), cycle::Residual{matrix, fine.b, fine.x, fine.y});
  });
  time("restrict", bytes_of(fine.restrictor) + 4.0 * size + 12 * coarse_size, [&] {
    for_each_in_lanes(exec, coarse.matrix.unknowns(), fine.restrictor.lanes(),
                      cycle::Restrict{fine.restrictor, fine.y, {coarse.scale, coarse.b, coarse.x}});
  });
  time("prolong and smooth", bytes_of(fine.matrix_times_prolongator) + 20.0 * size + 4 * coarse_size,
       [&] { reduce_into(exec, rows, InOneLane<cycle::ProlongAndSmooth>{{fine, coarse}}, &results->rz); });
  time("direction", 12.0 * size,
       [&] { for_each(exec, rows, cg::TurnDirection{scalars.data(), fine.y, direction}); });
  time("product", operator_bytes + 12.0 * size,
       [&] { reduce_into(exec, rows, cg::MultiplyDirection{matrix, direction, product}, &results->pq); });
  time("update", 60.0 * size, [&] {
    reduce_into(exec, rows,
                cg::Descend{scalars.data(),
                            scalars.data() + 1,
                            direction,
                            product,
                            weights,
                            x,
                            residual,
                            {fine.scale, fine.b, fine.x}},
                &results->residual);
  });
  return figures;
}

}  // namespace wetout::measure
