#include "solver/flow/outcome.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "solver/flow/sensor_corners.hpp"
#include "solver/linear/regions.hpp"

namespace wetout {
namespace {

/// The fields of the owned nodes, in the host's memory.
struct Fields {
  std::vector<double> room, pores;
  std::vector<float> arrival;
  std::vector<Role> roles;
};

void count_resin(const Communicator& comm, Fill& fill, const Fields& fields, Outcome& outcome) {
  const Model& model = fill.model();
  std::vector<double> volumes =
      comm.is_root() ? fill.state().passed : std::vector<double>(model.process.ports());
  for (Index node = 0; node < model.subdomain.owned(); ++node) {
    const int port = model.subdomain.node_labels[node];
    if (fields.roles[node] == Role::gate) volumes[port] += fields.room[node] + fields.pores[node];
    if (fields.roles[node] == Role::vent) volumes[port] += std::max(0.0, -fields.room[node]);
  }
  comm.sum(volumes);
  outcome.gate_volumes.assign(volumes.begin(), volumes.begin() + count(model.process.gates));
  outcome.vent_volumes.assign(volumes.begin() + count(model.process.gates), volumes.end());
  outcome.injected = std::accumulate(outcome.gate_volumes.begin(), outcome.gate_volumes.end(), 0.0);
  // The nodes' counts still hold the little that the total has had taken off.
  const double counted = std::accumulate(outcome.vent_volumes.begin(), outcome.vent_volumes.end(), 0.0);
  for (double& volume : outcome.vent_volumes) volume *= counted > 0 ? outcome.vented / counted : 0;
}

struct Latest {
  float time = -1;
  Id id = 0;  ///< breaks ties the same way on any number of ranks
  Vec3 place;

  Latest operator+(const Latest& other) const {
    return other.time > time || (other.time == time && other.id > id) ? other : *this;
  }
};

Vec3 last_reached(const Communicator& comm, const Subdomain& subdomain, const Fields& fields) {
  Latest latest;
  for (Index node = 0; node < subdomain.owned(); ++node) {
    latest =
        latest + Latest{fields.arrival[node], subdomain.mesh.node_ids[node], subdomain.mesh.points[node]};
  }
  return comm.combine(latest).place;
}

std::vector<std::optional<double>> sensor_arrivals(const Communicator& comm, const Model& model,
                                                   const Fields& fields) {
  std::vector<double> times(model.sensors.size());
  for (const auto& [node, sensor, weight] : find_corners(model))
    times[sensor] += weight * fields.arrival[node];
  comm.sum(times);
  std::vector<std::optional<double>> arrivals(times.size());
  for (int s = 0; s < count(times); ++s) {
    if (!std::isnan(times[s])) arrivals[s] = times[s];
  }
  return arrivals;
}

/// Adds up parts with the same label, over all ranks.
template <class Part>
std::map<GlobalIndex, Part> sum_over_ranks(const Communicator& comm,
                                           const std::map<GlobalIndex, Part>& mine) {
  struct Entry {
    GlobalIndex label;
    Part part;
  };
  std::vector<Entry> entries;
  for (const auto& [label, part] : mine) entries.push_back({label, part});
  std::map<GlobalIndex, Part> all;
  for (const auto& [label, part] : comm.concatenate(entries)) all[label] = all[label] + part;
  return all;
}

struct DryPart {
  double volume = 0, weight = 0, pressure = 0, trapped = 0;  ///< the last, and the moment, times the weight
  Vec3 moment;

  DryPart operator+(const DryPart& o) const {
    return {volume + o.volume, weight + o.weight, std::max(pressure, o.pressure), trapped + o.trapped,
            moment + o.moment};
  }
};

double debt_of(const Fields& fields, Index node) {
  return std::max(0.0, fields.room[node] - fields.pores[node]);
}

/// Of what negative conductances drew from empty nodes, the share that the resin vented has not made good.
/// The resin in the mold is counted without it, so the dry spots are that much larger.
double unpaid_share(const Communicator& comm, const Fill& fill, const Fields& fields,
                    const std::vector<GlobalIndex>& labels) {
  std::vector<double> sums(2);
  double& debt = sums[0];
  double& dry = sums[1];
  for (Index node = 0; node < count(labels); ++node) {
    if (labels[node] == no_region) continue;
    debt += debt_of(fields, node);
    dry += std::min(fields.room[node], fields.pores[node]);
  }
  comm.sum(sums);
  return debt > 0 ? std::clamp((fill.extent().pores - fill.state().resin - dry) / debt, 0.0, 1.0) : 0;
}

std::vector<DrySpot> dry_spots(const Communicator& comm, Fill& fill, const Fields& fields,
                               bool only_pockets) {
  const State& state = fill.state();
  const std::vector<GlobalIndex> labels = dry_regions(fill);
  const std::vector<int> regions = state.region.download();
  const double unpaid = unpaid_share(comm, fill, fields, labels);
  std::map<GlobalIndex, DryPart> parts;
  for (Index node = 0; node < count(labels); ++node) {
    if (labels[node] == no_region) continue;
    const Region region = holds_air(fields.roles[node])
                              ? state.regions[regions[node]]
                              : Region{Region::Kind::vented, fill.model().process.air_pressure};
    const double weight = std::max(fields.room[node], 1e-9 * fields.pores[node]);
    DryPart& part = parts[labels[node]];
    part = part + DryPart{fields.room[node] - (1 - unpaid) * debt_of(fields, node), weight, region.pressure,
                          region.kind == Region::Kind::pocket ? weight : 0,
                          weight * fill.model().subdomain.mesh.points[node]};
  }
  std::vector<DrySpot> spots;
  for (const auto& [label, part] : sum_over_ranks(comm, parts)) {
    const bool is_left_out = part.trapped == 0 && (only_pockets || part.volume < 1e-6 * fill.extent().pores);
    if (part.volume > 0 && !is_left_out)
      spots.push_back({part.moment / part.weight, part.volume, part.pressure});
  }
  std::ranges::stable_sort(spots, std::greater{}, &DrySpot::volume);
  return spots;
}

struct TracedPart {
  double nodes = 0, dry_nodes = 0;
  Latest latest;

  TracedPart operator+(const TracedPart& o) const {
    return {nodes + o.nodes, dry_nodes + o.dry_nodes, latest + o.latest};
  }
};

/// A trace that no later one has overwritten is of a region that closed.
std::vector<Closure> closures(const Communicator& comm, const Fill& fill, const Fields& fields) {
  const Air::Traces traces = fill.air().traces();
  const Mesh& mesh = fill.model().subdomain.mesh;
  const State& state = fill.state();
  std::map<GlobalIndex, TracedPart> parts;
  for (Index node = 0; node < count(traces.of_node); ++node) {
    if (traces.of_node[node] == 0) continue;
    const float time = std::isnan(fields.arrival[node])
                           ? static_cast<float>(state.fill_time.value_or(state.time))
                           : fields.arrival[node];
    TracedPart& part = parts[traces.of_node[node]];
    part = part + TracedPart{1,
                             holds_air(fields.roles[node]) ? 1.0 : 0.0,
                             {time, mesh.node_ids[node], mesh.points[node]}};
  }
  std::vector<Closure> found;
  int leaves = 0;
  for (const auto& [trace, part] : sum_over_ranks(comm, parts)) {
    if (part.nodes < traces.sizes[trace]) continue;
    ++leaves;
    if (part.dry_nodes == 0 || state.fill_time) found.push_back({part.latest.place, part.latest.time});
  }
  // With no vent at all, a front that never parted has only run into the far wall.
  if (leaves == 1 && fill.model().process.vents.empty()) return {};
  std::ranges::stable_sort(found, {}, &Closure::time);
  return found;
}

void read_history(const Fill& fill, Outcome& outcome) {
  outcome.history = fill.history();
  outcome.valves = fill.state().valves;
  outcome.peak_force = std::ranges::max(outcome.history, {}, &Reading::force).force;
  for (const GateState& gate : fill.state().gates) outcome.peak_pressures.push_back(gate.peak_pressure);
}

/// Of the values that are positive; a runner's own nodes have none.
std::array<double, 2> range_of(const Communicator& comm, const std::vector<float>& values) {
  Smallest least;
  Largest most;
  for (const float value : values) {
    if (value > 0) least = least + Smallest{value};
    most = most + Largest{value};
  }
  return {comm.combine(least).value, comm.combine(most).value};
}

}  // namespace

Outcome conclude(const Communicator& comm, Fill& fill) {
  const Model& model = fill.model();
  const State& state = fill.state();
  const Fields fields{state.room.download(), fill.network().pores.download(), arrival_times(fill),
                      state.role.download()};

  Outcome outcome;
  outcome.status = state.status;
  outcome.end_time = state.time;
  outcome.fill_time = state.fill_time;
  outcome.time_to_99 = state.time_to_99;
  outcome.in_mold = state.resin;
  outcome.vented = state.vented;
  // What the last solve misplaced is far below this, and a full mold should read as exactly 1.
  const double fraction = state.resin / fill.extent().pores;
  outcome.filled_fraction = fraction > 1 - 1e-6 ? 1 : fraction;
  count_resin(comm, fill, fields, outcome);
  if (state.fill_time) outcome.last_filled = last_reached(comm, model.subdomain, fields);
  const bool is_at_rest =
      state.status == Status::stalled || state.status == Status::dry_spots || state.status == Status::gelled;
  if (is_at_rest || (!state.fill_time && fill.air().has_pockets()))
    outcome.dry_spots = dry_spots(comm, fill, fields, !is_at_rest);
  outcome.closures = closures(comm, fill, fields);
  outcome.flush = fill.flush();
  outcome.sensor_arrivals = sensor_arrivals(comm, model, fields);
  for (int s = 0; s < count(model.sensors); ++s) {
    if (state.sensor_times[s]) outcome.sensor_arrivals[s] = state.sensor_times[s];
  }
  read_history(fill, outcome);
  if (model.process.swells()) {
    const Frame frame = draw_frame(fill);
    outcome.thickness = range_of(comm, frame.thickness);
    outcome.fibre_fraction = range_of(comm, frame.fibre_fraction);
  }
  outcome.nodes = comm.combine(GlobalIndex{model.subdomain.owned()});
  outcome.elements = comm.combine(GlobalIndex{model.cells().size()});
  outcome.steps = state.steps;
  outcome.solves = state.solves;
  outcome.iterations = state.iterations;
  return outcome;
}

}  // namespace wetout
