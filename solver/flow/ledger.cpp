#include "solver/flow/ledger.hpp"

#include <algorithm>
#include <cmath>

#include "solver/parallel/group_sums.hpp"

namespace wetout {
namespace {

struct FlowAtNode {
  Balance balance;
  AirView air;
  std::span<const double> pressure;

  WETOUT_HD Flows operator()(Index node) const {
    const Role role = balance.role[node];
    if (role != Role::vent && (role != Role::dry || air.at(node).is_pocket)) return {};
    const Feed feed = feed_of(balance, node, pressure);
    if (role == Role::vent)
      return {0, 0, feed.inflow, 0, balance.room[node] > 0 ? larger(feed.inflow, 0.0) : 0};
    return {feed.inflow, larger(feed.inflow, 0.0), 0, feed.conductance, 0};
  }
};

/// Also by a negative conductance alone, which takes from the node what it gives to the vent's others.
WETOUT_HD bool touches_resin(const Balance& balance, Index node, std::span<const double> x) {
  return balance.sum_flows(node, x, [](double out, float /*conductance*/) { return std::fabs(out); }) > 0;
}

struct WetPort {
  Balance balance;
  std::span<const int> ports;
  std::span<const double> w;

  WETOUT_HD GroupTerm<3> operator()(Index node) const {
    if (ports[node] == no_port) return {};
    if (is_wet(balance.role[node])) return {ports[node], {0, 0, 1}};
    if (!touches_resin(balance, node, w)) return {};
    return {ports[node], {balance.room_after(node, w), 1, 0}};
  }
};

struct UntilFull {
  std::span<const double> total_w, w, pressure;

  WETOUT_HD Largest operator()(Index node) const {
    return pressure[node] > 0 ? Largest{-(total_w[node] + w[node]) / pressure[node]} : Largest{};
  }
};

/// A vent's room and inflow, at the span `shift` after the step's end.
struct SumVent {
  Balance balance;
  std::span<const int> ports;
  std::span<const double> w, pressure;
  double shift;

  WETOUT_HD GroupTerm<2> operator()(Index node) const {
    if (balance.role[node] != Role::vent) return {};
    if (!touches_resin(balance, node, pressure)) return {};
    const Feed feed = feed_of(balance, node, pressure);
    return {ports[node], {balance.room_after(node, w) - shift * feed.inflow, feed.inflow}};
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
  double misplaced = 0;

  WETOUT_HD Moved operator+(const Moved& other) const {
    return {held + other.held, debt + other.debt, lost + other.lost, misfill + other.misfill,
            misplaced + other.misplaced};
  }
};

struct CountResin {
  std::span<const Role> role;
  std::span<const double> room, pores;

  WETOUT_HD Moved operator()(Index node) const {
    const Role own = role[node];
    const double left = room[node];
    const double whole = pores[node];
    if (left == whole && !is_wet(own) && own != Role::gate) return {};
    if (own == Role::gate) return {whole, 0, 0, {}};
    const double debt = is_wet(own) ? 0 : larger(left - whole, 0.0);
    if (own == Role::vent) return {whole - larger(left, 0.0) + debt, debt, larger(-left, 0.0), {}};
    return {whole - left + debt,
            debt,
            0,
            {larger(-left, is_wet(own) ? left : debt) / whole},
            is_wet(own) ? std::fabs(left) : 0};
  }
};

struct MoveResin {
  Balance balance;
  SetView band;
  std::span<const double> w, pores;
  std::span<double> room, total_w;

  WETOUT_HD Moved operator()(Index node) const {
    const Role own = balance.role[node];
    if (is_wet(own) || band.contains(node)) {
      room[node] = balance.room_after(node, w);
      total_w[node] = is_wet(own) ? total_w[node] + w[node] : 0;
    }
    return CountResin{balance.role, room, pores}(node);
  }
};

void enter_totals(Workspace& work, const Moved& moved) {
  State& state = work.state;
  // What negative conductances draw from empty nodes was never there. It is taken off the resin vented,
  // which is where it goes in the long run, and until there is any, off the resin in the mold.
  const double lost =
      std::accumulate(state.passed.begin() + count(state.gates), state.passed.end(), moved.lost);
  state.misplaced = moved.misplaced;
  state.vented = std::max(0.0, lost - moved.debt);
  state.resin = moved.held - std::max(0.0, moved.debt - lost);
}

}  // namespace

Flows measure_flows(Workspace& work, const Balance& balance, AirView air) {
  return work.comm.combine(reduce(work.exec, work.band(), FlowAtNode{balance, air, work.state.pressure}));
}

std::vector<Wetting> measure_wetting(Workspace& work, const Balance& balance, std::span<const double> w) {
  std::vector<Wetting> ports;
  for (const auto& [room, fed, wet] : sum_by_group(work.comm, work.exec, work.band(), work.process.ports(),
                                                   WetPort{balance, work.ports, w})) {
    ports.push_back({room, fed, wet});
  }
  return ports;
}

double remaining_until_full(Workspace& work, const Balance& balance, std::span<const double> w, double step) {
  const State& state = work.state;
  const Largest last = work.comm.combine(
      reduce(work.exec, work.matrix().unknowns(), UntilFull{state.total_w, w, state.pressure}));
  const double shift = std::isfinite(last.value) ? last.value : -step;
  double longest = 0;
  const SumVent sum{balance, work.ports, w, state.pressure, shift};
  for (const auto& [room, inflow] :
       sum_by_group(work.comm, work.exec, work.band(), work.process.ports(), sum)) {
    if (inflow > 0) longest = std::max(longest, room / inflow);
  }
  return shift + longest;
}

void commit(Workspace& work, const Balance& balance, std::span<const double> w) {
  State& state = work.state;
  const Moved moved = work.comm.combine(
      reduce(work.exec, work.owned(),
             MoveResin{balance, state.band, w, work.network.pores, state.room, state.total_w}));
  state.worst_misfill = std::max(state.worst_misfill, moved.misfill.value);
  enter_totals(work, moved);
}

void recount(Workspace& work) {
  State& state = work.state;
  enter_totals(work, work.comm.combine(reduce(work.exec, work.owned(),
                                              CountResin{state.role, state.room, work.network.pores})));
}

double fill_vents(Workspace& work) {
  State& state = work.state;
  const double room = work.comm.combine(reduce(
      work.exec, work.owned(),
      FillVent{state.role, static_cast<float>(state.time), state.room, work.network.pores, state.arrival}));
  const double taken = std::min(room, state.vented);
  state.resin += taken;
  state.vented -= taken;
  return room - taken;
}

}  // namespace wetout
