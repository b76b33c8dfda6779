#include "solver/flow/ledger.hpp"

#include <algorithm>
#include <cmath>

#include "solver/parallel/kernels.hpp"

namespace wetout {
namespace {

/// What a node at the air's pressure is given by its neighbours.
struct Feed {
  double inflow = 0;
  double feeding = 0;  ///< the conductance that it comes through

  WETOUT_HD Feed operator+(const Feed& other) const {
    return {inflow + other.inflow, feeding + other.feeding};
  }
};

WETOUT_HD Feed feed_of(const SparseView& edges, std::span<const double> pressure, Index node) {
  return edges.sum<2>(node, {}, [&](float c, Index other) {
    const double flow = c * pressure[other];
    return Feed{flow, flow > 0 ? std::fabs(c) : 0};
  });
}

struct FlowAtNode {
  SparseView edges;
  std::span<const Role> role;
  std::span<const double> pressure;

  WETOUT_HD Flows operator()(Index node) const {
    if (role[node] != Role::dry && role[node] != Role::vent) return {};
    const Feed feed = feed_of(edges, pressure, node);
    if (role[node] == Role::vent) return {0, 0, feed.inflow, 0};
    return {feed.inflow, larger(feed.inflow, 0.0), 0, feed.feeding};
  }
};

struct UntilFull {
  std::span<const double> total_w, w, pressure;

  WETOUT_HD Largest operator()(Index node) const {
    return pressure[node] > 0 ? Largest{-(total_w[node] + w[node]) / pressure[node]} : Largest{};
  }
};

struct VentSums {
  double room = 0, inflow = 0;

  WETOUT_HD VentSums operator+(const VentSums& other) const {
    return {room + other.room, inflow + other.inflow};
  }
};

/// One vent's nodes, at the time `shift` after the step's end.
struct SumVent {
  OperatorView matrix;
  std::span<const int> ports;
  int port;
  std::span<const double> room, w, pressure;
  double shift;

  WETOUT_HD VentSums operator()(Index node) const {
    if (ports[node] != port) return {};
    const Feed feed = feed_of(matrix.edges, pressure, node);
    if (feed.feeding == 0) return {};
    return {room[node] + matrix.apply<double>(node, w) - shift * feed.inflow, feed.inflow};
  }
};

/// Returns the room that was left.
struct FillVent {
  std::span<const Role> role;
  float time;
  std::span<double> room;
  std::span<const double> pores;
  std::span<float> arrival;

  WETOUT_HD double operator()(Index node) const {
    if (role[node] != Role::vent || room[node] <= 0) return 0;
    if (std::isnan(arrival[node])) arrival[node] = time;
    const double left = smaller(room[node], pores[node]);
    room[node] = 0;
    return left;
  }
};

struct Moved {
  double held = 0;  ///< with no node counted as less than empty
  double debt = 0;  ///< by how much nodes are less than empty
  double lost = 0;  ///< through vents
  Largest misfill;

  WETOUT_HD Moved operator+(const Moved& other) const {
    return {held + other.held, debt + other.debt, lost + other.lost, misfill + other.misfill};
  }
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
    if (left == whole && !is_wet(own) && own != Role::gate) return {};
    if (own == Role::gate) return {whole, 0, 0, {}};
    const double debt = is_wet(own) ? 0 : larger(left - whole, 0.0);
    if (own == Role::vent) return {whole - larger(left, 0.0) + debt, debt, larger(-left, 0.0), {}};
    return {whole - left + debt, debt, 0, {larger(-left, is_wet(own) ? left : debt) / whole}};
  }
};

}  // namespace

Flows measure_flows(const Communicator& comm, Executor& exec, const Network& network, const State& state) {
  const Operator& matrix = network.conductance;
  return comm.combine(
      reduce(exec, state.band.below(matrix.owned), FlowAtNode{matrix.edges, state.role, state.pressure}));
}

double remaining_until_full(const Communicator& comm, Executor& exec, const Model& model,
                            const Network& network, const State& state, std::span<const double> w,
                            double step) {
  const Operator& matrix = network.conductance;
  const Largest last =
      comm.combine(reduce(exec, matrix.unknowns(), UntilFull{state.total_w, w, state.pressure}));
  const double shift = std::isfinite(last.value) ? last.value : -step;
  if (model.vents.empty()) return shift;

  const Array<int> ports(exec, model.subdomain.node_labels);
  double longest = 0;
  for (int vent = 0; vent < count(model.vents); ++vent) {
    const SumVent sum{matrix, ports, count(model.gates) + vent, state.room, w, state.pressure, shift};
    const VentSums sums = comm.combine(reduce(exec, state.band.below(matrix.owned), sum));
    if (sums.inflow > 0) longest = std::max(longest, sums.room / sums.inflow);
  }
  return shift + longest;
}

void commit(const Communicator& comm, Executor& exec, const Network& network, State& state,
            std::span<const double> w) {
  const Operator& matrix = network.conductance;
  const Moved moved = comm.combine(
      reduce(exec, matrix.owned,
             MoveResin{matrix, state.role, state.band, w, network.pores, state.room, state.total_w}));
  // What negative conductances draw from empty nodes was never there. It is taken off the resin vented,
  // which is where it goes in the long run, and until there is any, off the resin in the mold.
  state.vented = std::max(0.0, moved.lost - moved.debt);
  state.resin = moved.held - std::max(0.0, moved.debt - moved.lost);
  state.worst_misfill = std::max(state.worst_misfill, moved.misfill.value);
}

double fill_vents(const Communicator& comm, Executor& exec, const Network& network, State& state) {
  const double room = comm.combine(
      reduce(exec, network.conductance.owned,
             FillVent{state.role, static_cast<float>(state.time), state.room, network.pores, state.arrival}));
  const double taken = std::min(room, state.vented);
  state.resin += taken;
  state.vented -= taken;
  return room - taken;
}

}  // namespace wetout
