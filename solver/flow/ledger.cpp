#include "solver/flow/ledger.hpp"

#include <cmath>

#include "solver/parallel/kernels.hpp"

namespace wetout {
namespace {

struct FlowAtNode {
  OperatorView matrix;
  std::span<const Role> role;
  std::span<const double> pressure;

  WETOUT_HD Flows operator()(Index node) const {
    const auto out = matrix.apply<double>(node, pressure);
    if (role[node] == Role::gate) return {larger(out, 0.0), 0, out * pressure[node]};
    return {0, role[node] == Role::dry ? -out : 0, 0};
  }
};

struct SinceFull {
  std::span<const double> total_w, w, pressure;

  WETOUT_HD Smallest operator()(Index node) const {
    return pressure[node] > 0 ? Smallest{(total_w[node] + w[node]) / pressure[node]} : Smallest{};
  }
};

struct VentSums {
  double room = 0, lost = 0, inflow = 0;

  WETOUT_HD VentSums operator+(const VentSums& other) const {
    return {room + other.room, lost + other.lost, inflow + other.inflow};
  }
};

/// At the time `shift` after the step's end.
struct SumVents {
  OperatorView matrix;
  std::span<const Role> role;
  std::span<const double> room, pressure, w;
  double shift;

  WETOUT_HD VentSums operator()(Index node) const {
    if (role[node] != Role::vent) return {};
    const auto out = matrix.apply<double>(node, pressure);
    const double left = room[node] + (w.empty() ? 0 : matrix.apply<double>(node, w)) + shift * out;
    return {larger(left, 0.0), larger(-left, 0.0), -out};
  }
};

struct FillVent {
  std::span<const Role> role;
  double still_lost;  ///< the share of what the vents let through that stays lost
  float time;
  std::span<double> room;
  std::span<float> arrival;

  WETOUT_HD void operator()(Index node) const {
    if (role[node] != Role::vent) return;
    room[node] = smaller(room[node], 0.0) * still_lost;
    if (std::isnan(arrival[node])) arrival[node] = time;
  }
};

struct Moved {
  double resin = 0;
  Largest misfill;

  WETOUT_HD Moved operator+(const Moved& other) const { return {resin + other.resin, misfill + other.misfill}; }
};

struct MoveResin {
  OperatorView matrix;
  std::span<const Role> role;
  SetView band;
  std::span<const double> w, pores;
  std::span<double> room, total_w;

  WETOUT_HD Moved operator()(Index node) const {
    const Role own = role[node];
    if (is_wet(own) || band.contains(node)) {
      room[node] += matrix.apply<double>(node, w);
      total_w[node] += w[node];
    }
    const double left = room[node];
    const double whole = pores[node];
    if (own == Role::gate) return {whole, {}};
    if (own == Role::vent) return {whole - larger(left, 0.0), {}};
    return {whole - left, {larger(-left, is_wet(own) ? left : left - whole) / whole}};
  }
};

}  // namespace

Flows measure_flows(const Communicator& comm, Executor& exec, const Network& network, const State& state) {
  const Operator& matrix = network.conductance;
  return comm.combine(reduce(exec, state.band.below(matrix.owned), FlowAtNode{matrix, state.role, state.pressure}));
}

double remaining_until_full(const Communicator& comm, Executor& exec, const Network& network, const State& state,
                            std::span<const double> w, double step) {
  const Operator& matrix = network.conductance;
  const Smallest since = comm.combine(reduce(exec, matrix.unknowns(), SinceFull{state.total_w, w, state.pressure}));
  const double shift = std::isfinite(since.value) ? -since.value : -step;
  const VentSums vents =
      comm.combine(reduce(exec, matrix.owned, SumVents{matrix, state.role, state.room, state.pressure, w, shift}));
  return shift + (vents.inflow > 0 ? vents.room / vents.inflow : 0);
}

void commit(const Communicator& comm, Executor& exec, const Network& network, State& state, std::span<const double> w) {
  const Operator& matrix = network.conductance;
  const Moved moved = comm.combine(
      reduce(exec, matrix.owned, MoveResin{matrix, state.role, state.band, w, network.pores, state.room, state.total_w}));
  state.resin = moved.resin;
  state.worst_misfill = std::max(state.worst_misfill, moved.misfill.value);
}

void fill_vents(const Communicator& comm, Executor& exec, const Network& network, State& state) {
  const Operator& matrix = network.conductance;
  const VentSums vents =
      comm.combine(reduce(exec, matrix.owned, SumVents{matrix, state.role, state.room, state.pressure, {}, 0}));
  const double still_lost = vents.lost > vents.room ? 1 - vents.room / vents.lost : 0;
  for_each(exec, matrix.owned,
           FillVent{state.role, still_lost, static_cast<float>(state.time), state.room, state.arrival});
  state.resin += vents.room;
}

}  // namespace wetout
