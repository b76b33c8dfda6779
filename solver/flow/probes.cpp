#include "solver/flow/probes.hpp"

#include "solver/flow/sensor_corners.hpp"
#include "solver/parallel/group_sums.hpp"

namespace wetout {
namespace {

struct FillAtCorner {
  std::span<const Probes::Corner> corners;
  Balance balance;
  SetView band;
  std::span<const double> w, pores;

  WETOUT_HD GroupTerm<1> operator()(Index k) const {
    const auto [node, sensor, weight] = corners[k];
    if (balance.role[node] == Role::gate || is_wet(balance.role[node])) return {sensor, {weight}};
    const double room = band.contains(node) ? balance.room_after(node, w) : balance.room[node];
    return {sensor, {weight * larger(0.0, smaller(1.0, 1 - room / pores[node]))}};
  }
};

struct PressureAtCorner {
  std::span<const Probes::Corner> corners;
  std::span<const double> pressure;

  WETOUT_HD GroupTerm<1> operator()(Index k) const {
    return {corners[k].sensor, {corners[k].weight * pressure[corners[k].node]}};
  }
};

struct PickPorts {
  std::span<const int> ports;
  SetView picked;

  WETOUT_HD void operator()(Index node) const { picked.assign(node, ports[node] != no_port); }
};

/// Its count, pressure, flow and volume.
struct ReadPortNode {
  Balance balance;
  std::span<const int> ports;
  std::span<const double> pressure, pores;

  WETOUT_HD GroupTerm<4> operator()(Index node) const {
    const double room = balance.room[node];
    GroupTerm<4> term{ports[node], {1, pressure[node], 0, 0}};
    if (balance.role[node] == Role::gate)
      term.values = {1, pressure[node], balance.outflow(node, pressure), room + pores[node]};
    // What negative conductances draw from a vent's empty nodes goes to its others, and does not leave.
    if (balance.role[node] == Role::vent && (room < 0 || room > pores[node]))
      term.values = {1, pressure[node], -balance.outflow(node, pressure), larger(-room, 0.0)};
    return term;
  }
};

struct PushOnNode {
  std::span<const float> areas;
  std::span<const double> pressure;
  double air;  ///< above the ambient pressure

  WETOUT_HD double operator()(Index node) const { return areas[node] * (pressure[node] + air); }
};

}  // namespace

Probes::Probes(Workspace& work)
    : work_(work),
      corners_(work.exec, find_corners(work.model)),
      port_nodes_(work.exec, work.size()),
      areas_(work.exec, work.network.areas) {
  work.network.areas = {};
  for_each(work.exec, work.owned(), PickPorts{work.ports, port_nodes_});
}

std::vector<bool> Probes::wet_sensors(const Balance& in_step, std::span<const double> w) const {
  std::vector<bool> wet;
  const FillAtCorner fill{corners_, in_step, work_.state.band, w, work_.network.pores};
  for (const auto& [sum] :
       sum_by_group(work_.comm, work_.exec, count(corners_), count(work_.model.sensors), fill))
    wet.push_back(sum >= 0.5);
  return wet;
}

Reading Probes::read(const Balance& at_moment) const {
  const State& state = work_.state;
  const Process& process = work_.process;
  Reading reading{state.time, 0, 0, {}, {}};
  reading.force = work_.comm.combine(reduce(
      work_.exec, work_.owned(), PushOnNode{areas_, state.pressure, process.air_pressure - process.ambient}));
  const ReadPortNode read_port{at_moment, work_.ports, state.pressure, work_.network.pores};
  for (const auto& [nodes, pressure, flow, volume] :
       sum_by_group(work_.comm, work_.exec, port_nodes_.below(work_.owned()), process.ports(), read_port)) {
    const double passed = state.passed[reading.ports.size()];
    const bool is_gate = process.is_gate(count(reading.ports));
    reading.ports.push_back({process.air_pressure + pressure / nodes,
                             (is_gate ? flow : larger(flow, 0.0)) / process.resin.viscosity.at(state.time),
                             passed + volume});
  }
  if (work_.model.sensors.empty()) return reading;
  for (const auto& [sum] : sum_by_group(work_.comm, work_.exec, count(corners_), count(work_.model.sensors),
                                        PressureAtCorner{corners_, state.pressure})) {
    reading.sensors.push_back(process.air_pressure + sum);
  }
  return reading;
}

}  // namespace wetout
