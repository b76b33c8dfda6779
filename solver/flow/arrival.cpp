#include "solver/flow/arrival.hpp"

#include <cmath>

#include "solver/parallel/kernels.hpp"
#include "solver/parallel/tune.hpp"

namespace wetout {
namespace {

struct DateNode {
  OperatorView matrix;
  std::span<const Role> role;
  std::span<const double> w, pressure, room, pores;
  double start, duration, viscosity;
  std::span<float> arrival;
  int mode;

  WETOUT_HD void operator()(Index node) const {
    if (!std::isnan(arrival[node])) return;
    const double to_half = room[node] - pores[node] / 2;
    const double gained = -matrix.apply<double>(node, w);
    const bool wet = is_wet(role[node]);
    if (!wet && gained < to_half) return;
    double in_w = 0, in_p = 0, wp = 0, pp = 0, ww = 0;
    for (const Index at : matrix.edges.entries(node)) {
      const double c = larger(matrix.edges.values[at], 0.0F);
      const Index o = matrix.edges.columns[at];
      in_w += c * larger(w[o] - w[node], 0.0);
      in_p += c * larger(pressure[o] - pressure[node], 0.0);
      wp += c * (w[o] - w[node]) * (pressure[o] - pressure[node]);
      ww += c * (w[o] - w[node]) * (w[o] - w[node]);
      pp += c * (pressure[o] - pressure[node]) * (pressure[o] - pressure[node]);
    }
    const double by_flow = viscosity * (in_w - to_half) / larger(in_p, 1e-200);
    const double by_p = wet ? viscosity * 2 * w[node] / larger(pressure[node], 1e-200) : by_flow;
    const double by_w = wet ? viscosity * 2 * w[node] / larger(pressure[node], 1e-200) : by_flow;
    double ago = mode == 0 ? by_p : mode == 1 ? by_flow : mode == 2 ? smaller(by_flow, by_p) : mode == 3 ? larger(by_flow, by_w) : (by_flow + by_p) / 2;
    arrival[node] = static_cast<float>(start + duration - larger(0.0, smaller(ago, duration)));
  }
};

}  // namespace

void record_arrivals(Executor& exec, const Network& network, State& state, std::span<const double> w,
                     double duration, double viscosity) {
  const Operator& matrix = network.conductance;
  for_each(exec, state.band.below(matrix.owned),
           DateNode{matrix, state.role, w, state.pressure, state.room, network.pores, state.time, duration, viscosity,
                    state.arrival, TUNE("ARRIVAL", 1)});
}

}  // namespace wetout
