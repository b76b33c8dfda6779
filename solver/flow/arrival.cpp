#include "solver/flow/arrival.hpp"

#include <cmath>

#include "solver/parallel/kernels.hpp"

namespace wetout {
namespace {

struct Inflow {
  double volume = 0;  ///< during the step
  double rate = 0;    ///< at its end, times the viscosity

  WETOUT_HD Inflow operator+(Inflow other) const { return {volume + other.volume, rate + other.rate}; }
};

/// The front passes a node when that is half full. How long ago that was has two estimates: the resin
/// that has come in since, over its present rate; and, for a wet node, the time in which a pressure
/// rising evenly from zero adds up to w. Where the front meets a wall or another front, the flow dies
/// and the pressure leaps, so they err on opposite sides and their mean is better than either.
struct DateNode {
  OperatorView matrix;
  std::span<const Role> role;
  std::span<const double> w, pressure, room, pores;
  double start, duration, viscosity;
  std::span<float> arrival;

  WETOUT_HD void operator()(Index node) const {
    if (!std::isnan(arrival[node])) return;
    const double to_half_full = room[node] - pores[node] / 2;
    const bool wet = is_wet(role[node]);
    if (!wet && -matrix.apply<double>(node, w) < to_half_full) return;

    const Inflow in = matrix.edges.sum<2>(node, {}, [&](float c, Index other) {
      return Inflow{larger(c * (w[other] - w[node]), 0.0),
                    larger(c * (pressure[other] - pressure[node]), 0.0)};
    });
    const double by_flow = within_step(in.volume - to_half_full, in.rate);
    const double ago = wet ? (by_flow + within_step(2 * w[node], pressure[node])) / 2 : by_flow;
    arrival[node] = static_cast<float>(start + duration - ago);
  }

  [[nodiscard]] WETOUT_HD double within_step(double amount, double rate) const {
    return larger(0.0, smaller(duration, viscosity * amount / larger(rate, 1e-200)));
  }
};

}  // namespace

void record_arrivals(Executor& exec, const Network& network, State& state, std::span<const double> w,
                     double duration, double viscosity) {
  const Operator& matrix = network.conductance;
  for_each(exec, state.band.below(matrix.owned),
           DateNode{matrix, state.role, w, state.pressure, state.room, network.pores, state.time, duration,
                    viscosity, state.arrival});
}

}  // namespace wetout
