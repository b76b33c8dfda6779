#include "solver/flow/fields.hpp"

#include <algorithm>

#include "solver/linear/regions.hpp"
#include "solver/parallel/kernels.hpp"

namespace wetout {
namespace {

WETOUT_HD double fill_of(Role role, double room, double pores) {
  return is_wet(role) || role == Role::gate ? 1 : larger(0.0, smaller(1.0, 1 - room / pores));
}

/// Volumes of resin, with each node between empty and full.
struct Shown {
  double all = 0, in_front = 0;
  double hidden_debt = 0;  ///< by how much nodes are less than empty

  WETOUT_HD Shown operator+(const Shown& other) const {
    return {all + other.all, in_front + other.in_front, hidden_debt + other.hidden_debt};
  }
};

struct SumShown {
  std::span<const Role> role;
  std::span<const double> room, pores;

  WETOUT_HD Shown operator()(Index node) const {
    const double resin = pores[node] * fill_of(role[node], room[node], pores[node]);
    return {resin, holds_air(role[node]) ? resin : 0, resin > 0 ? 0 : room[node] - pores[node]};
  }
};

/// What negative conductances have drawn from empty nodes has gone to the front, where it was never injected.
/// Returns the share of the front's resin that is left without it.
double true_share_of_front(Workspace& work) {
  const State& state = work.state;
  const Shown shown = work.comm.combine(
      reduce(work.exec, work.owned(), SumShown{state.role, state.room, work.network.pores}));
  const double excess = std::min(shown.hidden_debt, shown.all - state.resin);
  return excess > 0 ? 1 - excess / std::max(shown.in_front, excess) : 1;
}

struct DrawNode {
  std::span<const Role> role;
  std::span<const double> pressure, room, pores;
  double air_pressure, share_of_front;
  std::span<float> drawn_pressure, drawn_fill;

  WETOUT_HD void operator()(Index node) const {
    const double share = holds_air(role[node]) ? share_of_front : 1;
    drawn_pressure[node] = static_cast<float>(air_pressure + pressure[node]);
    drawn_fill[node] = static_cast<float>(share * fill_of(role[node], room[node], pores[node]));
  }
};

struct KeyIfDry {
  std::span<const Role> role;
  std::span<const double> room;
  GlobalIndex first;
  SetView members;
  std::span<GlobalIndex> keys;

  WETOUT_HD void operator()(Index node) const {
    keys[node] = first + node;
    if (holds_air(role[node]) || (!is_wet(role[node]) && role[node] != Role::gate && room[node] > 0))
      members.insert(node);
  }
};

void draw_thickness(const Fill& fill, Frame& frame) {
  const Model& model = fill.model();
  const CompactionView laws = fill.bag().laws().view();
  const Index nodes = count(frame.pressure);
  frame.thickness.resize(nodes);
  frame.fibre_fraction.resize(nodes);
  for (Index foot = 0; foot < nodes; ++foot) {
    if (model.columns.foot(foot) != foot) continue;
    const auto [begin, end] = model.columns.nodes_in(Layer::all, foot);
    float thickness = 0;
    for (Index node = begin; node < end; ++node) {
      const Compacted slab = laws.at(node, frame.pressure[node] - model.process.air_pressure);
      thickness += slab.thickness;
      frame.fibre_fraction[node] = slab.thickness > 0 ? slab.fibres / slab.thickness : 0;
    }
    std::fill(frame.thickness.begin() + begin, frame.thickness.begin() + end, thickness);
  }
}

}  // namespace

Frame draw_frame(Fill& fill) {
  Workspace& work = fill.workspace();
  const State& state = work.state;
  Array<float> pressure(work.exec, work.owned());
  Array<float> filled(work.exec, work.owned());
  for_each(work.exec, work.owned(),
           DrawNode{state.role, state.pressure, state.room, work.network.pores, work.process.air_pressure,
                    true_share_of_front(work), pressure, filled});
  Frame frame{pressure.download(), filled.download(), {}, {}};
  if (work.process.swells()) draw_thickness(fill, frame);
  return frame;
}

std::vector<float> arrival_times(const Fill& fill) {
  const State& state = fill.state();
  std::vector<float> times = state.arrival.download();
  // The last step may move the end to before the step's own start.
  for (float& time : times) time = time > state.time ? static_cast<float>(state.time) : time;
  if (!state.fill_time) return times;
  // Specks of air that are within the tolerance count as filled with the rest.
  const std::vector<Role> roles = state.role.download();
  for (Index node = 0; node < count(times); ++node) {
    if (std::isnan(times[node]) && holds_air(roles[node])) times[node] = static_cast<float>(*state.fill_time);
  }
  return times;
}

std::vector<GlobalIndex> dry_regions(Fill& fill) {
  Workspace& work = fill.workspace();
  Operator& graph = work.matrix();
  RowSet members(work.exec, graph.size());
  Array<GlobalIndex> keys(work.exec, graph.size());
  for_each(
      work.exec, graph.owned,
      KeyIfDry{work.state.role, work.state.room, IndexMap(work.comm, graph.owned).first(), members, keys});
  graph.halo.forward(members);
  graph.halo.forward(keys);
  label_regions(work.comm, work.exec, graph, members, keys);
  return keys.download(0, graph.owned);
}

}  // namespace wetout
