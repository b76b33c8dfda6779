#include "solver/flow/air.hpp"

#include <algorithm>
#include <numeric>

#include "solver/flow/archive.hpp"
#include "solver/linear/regions.hpp"
#include "solver/parallel/group_sums.hpp"

namespace wetout {
namespace {

/// A step in which a pocket closes is looked at in this many stages, to see how much air it closed on.
constexpr int stages = 4;
/// Air that could be squeezed into this share of the tolerance for dry spots is taken to dissolve.
constexpr double least_gas = 0.01;
/// Of the pores, for a region to be worth naming as a closure.
constexpr double least_closure = 2e-4;

struct VentOfPort {
  int rank = -1;  ///< by pressure; negative for a gate or a closed vent
  bool is_membrane = false;
};

struct FindMembers {
  std::span<const Role> role;
  std::span<const float> arrival;
  float time;
  SetView members;

  WETOUT_HD void operator()(Index node) const {
    members.assign(node, holds_air(role[node]) || (is_wet(role[node]) && arrival[node] > time));
  }
};

struct KeyByOwnNumber {
  GlobalIndex first;
  std::span<GlobalIndex> keys;

  WETOUT_HD void operator()(Index node) const { keys[node] = first + node; }
};

/// Air leaves through a membrane only where that is dry, and past resin through any other vent.
struct KeyByVent {
  SparseView edges;
  std::span<const int> ports;
  std::span<const VentOfPort> vents;
  std::span<GlobalIndex> keys;

  WETOUT_HD void operator()(Index node) const {
    if (ports[node] == no_port || vents[ports[node]].rank < 0) return;
    const VentOfPort vent = vents[ports[node]];
    atomic_lower(keys[node], vent.rank);
    for (const Index at : edges.entries(node)) {
      if (!vent.is_membrane) atomic_lower(keys[edges.columns[at]], vent.rank);
    }
  }
};

struct ListRoots {
  std::span<const GlobalIndex> keys;
  GlobalIndex first;
  std::span<GlobalIndex> roots;  ///< empty if they are only to be counted
  Index* listed;

  WETOUT_HD Index operator()(Index node) const {
    if (keys[node] != first + node) return 0;
    if (!roots.empty()) roots[atomic_add(*listed, 1)] = keys[node];
    return 1;
  }
};

struct WeighNode {
  std::span<const Role> role;
  std::span<const double> room, pores;

  [[nodiscard]] WETOUT_HD double volume(Index node) const {
    return is_wet(role[node]) ? pores[node] : room[node];
  }
  [[nodiscard]] WETOUT_HD double weight(Index node) const { return air_weight(volume(node), pores[node]); }
};

struct WeighOldRegions {
  WeighNode weigh;
  std::span<const int> region;

  WETOUT_HD GroupTerm<1> operator()(Index node) const { return {region[node], {weigh.weight(node)}}; }
};

struct OldRegion {
  double pressure;
  double gas;  ///< in a unit of weight, if it is a pocket
};

enum Sum : std::uint8_t { nodes, inner_nodes, volume, pores, gas, gas_volume, trapped_nodes, sums };

/// Gives each member its new region, and its share of its old region's air to that.
struct HandOnAir {
  WeighNode weigh;
  SparseView edges;
  SetView members, band;
  std::span<const GlobalIndex> keys, labels;
  std::span<const float> arrival;
  float next_stage;
  std::span<const int> old_region;
  std::span<const OldRegion> old_regions;
  std::span<int> region;

  WETOUT_HD GroupTerm<sums> operator()(Index node) const {
    Index own = 0;
    for (auto left = static_cast<Index>(labels.size()); left > 1; left -= left / 2) {
      if (labels[own + left / 2] <= keys[node]) own += left / 2;
    }
    region[node] = own;
    bool is_inner = true;
    for (const Index at : edges.entries(node)) {
      if (!band.contains(node) && !is_wet(weigh.role[node])) break;
      is_inner = is_inner && members.contains(edges.columns[at]);
    }
    const OldRegion old = old_regions[old_region[node]];
    // What is cut off now was so half a stage ago, when it had lost half as much as it will in the next.
    const double earlier = is_wet(weigh.role[node]) && arrival[node] <= next_stage ? 1.5 : 1;
    const double air =
        old.gas > 0 ? old.gas * weigh.weight(node) : old.pressure * earlier * larger(weigh.volume(node), 0.0);
    return {own,
            {1, is_inner ? 1.0 : 0.0, weigh.volume(node), weigh.pores[node], air,
             air > 0 ? air / old.pressure : 0, old.gas > 0 ? 1.0 : 0.0}};
  }
};

struct LeaveTrace {
  std::span<const Role> role;
  std::span<const int> region, trace_of_region;
  std::span<int> traces;

  WETOUT_HD void operator()(Index node) const {
    if (holds_air(role[node]) && trace_of_region[region[node]] >= 0)
      traces[node] = trace_of_region[region[node]];
  }
};

/// What a rough front leaves behind for a moment, or the last of a row: no more than the solve's slack.
bool is_fragment(const std::array<double, sums>& sum) {
  return sum[nodes] <= 6 || (sum[inner_nodes] == 0 && (sum[nodes] <= 24 || sum[volume] < sum[pores] / 2));
}

}  // namespace

Air::Air(Workspace& work)
    : work_(work),
      first_node_(IndexMap(work.comm, work.owned()).first() + count(work.process.vents)),
      by_pressure_(work.process.vents.size()),
      lowest_(work.process.air_pressure),
      traces_(work.exec, work.owned()) {
  const Process& process = work.process;
  std::iota(by_pressure_.begin(), by_pressure_.end(), count(process.gates));
  std::ranges::stable_sort(by_pressure_, {}, [&](int p) { return process.port(p).pressure.at(0); });
  for (const Port& vent : process.vents) lowest_ = std::min(lowest_, vent.pressure.at(0));
  work.state.region = Array<int>(work.exec, work.size());
  work.state.regions = {{Region::Kind::vented, process.air_pressure}};
}

bool Air::has_pockets() const {
  return std::ranges::count(work_.state.regions, Region::Kind::pocket, &Region::kind) > 0;
}

bool Air::is_uniform() const {
  return std::ranges::all_of(work_.state.regions, [&](const Region& region) {
    return region.nodes == 0 ||
           (region.kind != Region::Kind::pocket && region.pressure == work_.process.air_pressure);
  });
}

std::vector<GlobalIndex> Air::label(double time, const RowSet& members, Array<GlobalIndex>& keys) {
  Executor& exec = work_.exec;
  Operator& graph = work_.matrix();
  std::vector<VentOfPort> vents(work_.process.ports());
  for (int rank = 0; rank < count(by_pressure_); ++rank) {
    const int p = by_pressure_[rank];
    // One that opens as a step ends was closed during it.
    const ValveState& valve = work_.state.valves[p];
    if (valve.opens <= time && time < valve.closes) vents[p] = {rank, work_.process.port(p).membrane};
  }
  for_each(exec, graph.owned, KeyByOwnNumber{first_node_, keys});
  if (!by_pressure_.empty())
    for_each(exec, graph.size(), KeyByVent{graph.edges, work_.ports, Array<VentOfPort>(exec, vents), keys});
  graph.halo.forward(keys);
  label_regions(work_.comm, exec, graph, members, keys);

  Array<GlobalIndex> roots(
      exec, reduce(exec, members.below(graph.owned), ListRoots{keys, first_node_, {}, nullptr}));
  if (roots.size() > 0) {
    Array<Index> listed(exec, 1);
    for_each(exec, members.below(graph.owned), ListRoots{keys, first_node_, roots, listed.data()});
  }
  std::vector<GlobalIndex> labels = work_.comm.concatenate(roots.download());
  for (int rank = 0; rank < count(by_pressure_); ++rank) labels.push_back(rank);
  std::ranges::sort(labels);
  return labels;
}

Air::Survey Air::survey(double time, double stage, double all_pores, double highest) {
  Executor& exec = work_.exec;
  const State& state = work_.state;
  RowSet members(exec, work_.size());
  const float until = stage > 0 ? static_cast<float>(time) : std::numeric_limits<float>::infinity();
  for_each(exec, work_.owned(), FindMembers{state.role, state.arrival, until, members});
  work_.matrix().halo.forward(members);
  Array<GlobalIndex> keys(exec, work_.size());
  const std::vector<GlobalIndex> labels = label(time, members, keys);

  const WeighNode weigh{state.role, state.room, work_.network.pores};
  const Rows rows = members.below(work_.owned());
  std::vector<OldRegion> old;
  for (const Region& region : state.regions) old.push_back({region.pressure, 0});
  if (has_pockets()) {
    const auto weights =
        sum_by_group(work_.comm, exec, rows, count(old), WeighOldRegions{weigh, state.region});
    for (int r = 0; r < count(old); ++r)
      old[r].gas = weights[r][0] > 0 ? state.regions[r].gas / weights[r][0] : 0;
  }
  Survey found{Array<int>(exec, work_.size()), {}, {}};
  const auto all = sum_by_group(
      work_.comm, exec, rows, count(labels),
      HandOnAir{weigh, work_.matrix().edges, members, state.band, keys, Array<GlobalIndex>(exec, labels),
                state.arrival, static_cast<float>(time + stage), state.region, Array<OldRegion>(exec, old),
                found.region});
  const double least = least_gas * std::max(work_.model.run.dry_spot_tolerance, 1e-5) * all_pores * highest;
  for (int r = 0; r < count(all); ++r) {
    const std::array<double, sums>& sum = all[r];
    Region& region = found.regions.emplace_back(
        Region{Region::Kind::empty, lowest_, 0, sum[volume], sum[pores], sum[nodes]});
    const bool is_vented = r < count(by_pressure_);
    found.is_sizeable.push_back(!is_vented && !is_fragment(sum) && sum[volume] >= least_closure * all_pores);
    if (is_vented) {
      region.kind = Region::Kind::vented;
      region.pressure = work_.process.port(by_pressure_[r]).pressure.at(0);
    } else if (sum[gas] > least && (sum[trapped_nodes] > 0 || !is_fragment(sum))) {
      region.kind = Region::Kind::pocket;
      region.gas = sum[gas];
      region.pressure = std::min(sum[gas] / sum[gas_volume], highest);
      found.traps_more = found.traps_more || sum[trapped_nodes] == 0;
    }
  }
  return found;
}

void Air::adopt(Survey survey) {
  // Recorded launches hold no pointer to it.
  work_.state.region = std::move(survey.region);
  work_.state.regions = std::move(survey.regions);
  work_.matrix().halo.forward(work_.state.region);
}

void Air::update(double start, double pores, double highest) {
  const double end = work_.state.time;
  Survey last = survey(end, 0, pores, highest);
  if (last.traps_more && end > start) {
    const double stage = (end - start) / stages;
    for (int k = 0; k < stages; ++k) adopt(survey(start + (k + 0.5) * stage, stage, pores, highest));
    last = survey(end, 0, pores, highest);
  }
  const std::vector<bool> is_sizeable = last.is_sizeable;
  adopt(std::move(last));
  leave_traces(is_sizeable);
}

void Air::persist(Archive& archive) {
  archive.field("trace", traces_);
  archive.record("traces", [&](Record& record) { record(trace_sizes_); });
}

void Air::leave_traces(const std::vector<bool>& is_sizeable) {
  const State& state = work_.state;
  if (trace_sizes_.size() == 1 && std::ranges::count(is_sizeable, true) == 0) return;
  std::vector<int> trace_of_region;
  for (int r = 0; r < count(state.regions); ++r) {
    trace_of_region.push_back(is_sizeable[r]                                  ? count(trace_sizes_)
                              : state.regions[r].kind == Region::Kind::vented ? 0
                                                                              : -1);
    if (is_sizeable[r]) trace_sizes_.push_back(state.regions[r].nodes);
  }
  for_each(work_.exec, work_.owned(),
           LeaveTrace{state.role, state.region, Array<int>(work_.exec, trace_of_region), traces_});
}

}  // namespace wetout
