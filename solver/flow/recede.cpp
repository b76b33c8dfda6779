#include "solver/flow/recede.hpp"

#include "solver/parallel/group_sums.hpp"

namespace wetout {
namespace {

/// Of a node's pores. Less is left to the next step, or the air would seep all along the flow.
constexpr double least_shortfall = 0.05;
/// Of a node's pores. Negative conductances leave less than this all along an ordinary front.
constexpr double least_stuck = 0.5;
/// Air moves a node in a round. What is left after these waits for the next step.
constexpr int most_rounds = 400;
/// A GPU takes longer to say whether air still moves than to do a round.
constexpr int rounds_between_looks = 8;

/// Where a node's air goes. It first empties the front beside it, as surface tension would have it do;
/// without that, it would break into fingers one node wide. Then it follows the resin that flows away, also
/// out through a vent, or up the hose of a gate whose pressure is lower. Where that flow ends, it
/// swells all round.
struct Leads {
  Balance balance;
  std::span<const double> w;
  SetView lagging;

  [[nodiscard]] WETOUT_HD double sideways(Index to, float conductance) const {
    return lagging.contains(to) ? larger(conductance, 0.0F) : 0;
  }
  [[nodiscard]] WETOUT_HD double onward(Index from, Index to, float conductance) const {
    const bool is_open =
        balance.conducts(to) || (balance.role[to] == Role::vent && balance.wet.contains(from));
    return is_open && conductance > 0 ? larger(balance.flow(from, to, conductance, w), 0.0) : 0;
  }
  [[nodiscard]] WETOUT_HD double outward(Index to, float conductance) const {
    if (conductance <= 0 || !(is_wet(balance.role[to]) || holds_air(balance.role[to]))) return 0;
    return balance.wet.contains(to) ? 1 : 0.05;
  }
};

/// Those of the front that still hold resin, and wet ones with air on most sides.
struct FindLagging {
  SparseView edges;
  std::span<const Role> role;
  std::span<const double> room, pores;
  SetView lagging;

  WETOUT_HD void operator()(Index node) const {
    const auto exposure = [&](float c, Index other) {
      return larger(c, 0.0F) * (role[other] == Role::dry ? 1 : -1.2F);
    };
    lagging.assign(node, role[node] == Role::dry
                             ? room[node] < (1 - least_shortfall) * pores[node]
                             : is_wet(role[node]) && edges.sum<2>(node, {}, exposure) > 0);
  }
};

/// Those that more resin has left than they had.
struct FindShort {
  std::span<const Role> role;
  std::span<const double> room, pores;
  SetView givers;

  WETOUT_HD void operator()(Index node) const {
    if (holds_air(role[node]) && room[node] >= (1 + least_shortfall) * pores[node]) givers.insert(node);
  }
};

/// Returns 1 if its air has somewhere to go.
struct Offer {
  Leads leads;
  std::span<const double> pores;
  std::span<double> room;
  std::span<double> offered;  ///< in a unit of lead; negative if it goes sideways
  SetView stuck;

  WETOUT_HD Index operator()(Index node) const {
    const double shortfall = room[node] - pores[node];
    const SparseView& edges = leads.balance.matrix.edges;
    const double onward =
        edges.sum<2>(node, {}, [&](float c, Index other) { return leads.onward(node, other, c); });
    const double sideways =
        edges.sum<2>(node, {}, [&](float c, Index other) { return leads.sideways(other, c); });
    const bool is_stuck = onward + sideways == 0 && shortfall > least_stuck * pores[node];
    const double outward =
        is_stuck ? edges.sum<2>(node, {}, [&](float c, Index other) { return leads.outward(other, c); }) : 0;
    stuck.assign(node, is_stuck);
    offered[node] = 0;
    if (onward + sideways + outward == 0) return 0;
    room[node] = pores[node];
    offered[node] = sideways > 0 ? -shortfall / sideways : shortfall / (onward + outward);
    return 1;
  }
};

/// It reads the regions only of givers, whose own it never changes.
struct Take {
  Leads leads;
  std::span<const double> pores, offered;
  SetView givers, stuck, band;
  std::span<double> room, escaped;
  std::span<Role> role;
  std::span<int> region;

  WETOUT_HD void operator()(Index node) const {
    double air = 0;
    int from = 0;
    leads.balance.matrix.edges.visit<2>(node, {}, [&](float c, Index other) {
      if (!givers.contains(other)) return;
      const double ahead = stuck.contains(other) ? leads.outward(node, c) : leads.onward(other, node, c);
      const double share = offered[other] * (offered[other] < 0 ? -leads.sideways(node, c) : ahead);
      air += share;
      if (share > 0) from = larger(from, region[other]);
    });
    if (air == 0) return;
    room[node] += air;
    band.insert(node);
    if (role[node] == Role::gate) {
      escaped[node] += air;
      region[node] = from;
    }
    if (!is_wet(role[node]) || room[node] < least_shortfall * pores[node]) return;
    role[node] = Role::dry;
    region[node] = from;
  }
};

struct SumEscaped {
  std::span<const double> escaped;
  std::span<const int> region;

  WETOUT_HD GroupTerm<1> operator()(Index node) const {
    return escaped[node] > 0 ? GroupTerm<1>{region[node], {escaped[node]}} : GroupTerm<1>{};
  }
};

void let_air_escape(Workspace& work, std::span<const double> escaped) {
  std::vector<Region>& regions = work.state.regions;
  const auto volumes =
      sum_by_group(work.comm, work.exec, work.band(), count(regions), SumEscaped{escaped, work.state.region});
  for (int r = 0; r < count(regions); ++r)
    regions[r].gas = std::max(0.0, regions[r].gas - regions[r].pressure * volumes[r][0]);
}

}  // namespace

bool recede(Workspace& work, const Balance& in_step, std::span<const double> w) {
  Executor& exec = work.exec;
  State& state = work.state;
  Operator& graph = work.matrix();
  Array<double> offered(exec, work.size());
  Array<double> escaped(exec, graph.owned);
  RowSet givers(exec, work.size());
  RowSet called(exec, work.size());
  RowSet stuck(exec, work.size());
  RowSet lagging(exec, work.size());
  const Leads leads{in_step, w, lagging};
  called.assign(state.band);
  Array<Index> moving(exec, 1);
  const auto round = [&] {
    givers.clear();
    for_each(exec, called.below(graph.owned), FindShort{state.role, state.room, work.network.pores, givers});
    graph.halo.forward(givers);
    graph.halo.forward(state.role);
    called.clear();
    for_each(exec, givers.all(), MarkColumns{graph.edges, called});
    for_each(exec, called.below(graph.owned),
             FindLagging{graph.edges, state.role, state.room, work.network.pores, lagging});
    graph.halo.forward(lagging);
    reduce_into(exec, givers.below(graph.owned), Offer{leads, work.network.pores, state.room, offered, stuck},
                moving.data());
    graph.halo.forward(offered);
    graph.halo.forward(stuck);
    graph.halo.forward(state.region);
    for_each(exec, called.below(graph.owned),
             Take{leads, work.network.pores, offered, givers, stuck, state.band, state.room, escaped,
                  state.role, state.region});
  };
  const auto has_moved = [&] { return work.comm.any(moving.download_one(0) > 0); };

  round();
  if (!has_moved()) return false;
  const Replay next_round = replay_if_alone(work.comm, exec, round);
  // A few rounds too many do no harm.
  for (int rounds = 1; rounds < most_rounds; ++rounds) {
    next_round();
    if ((rounds < rounds_between_looks || rounds % rounds_between_looks == 0) && !has_moved()) break;
  }
  let_air_escape(work, escaped);
  return true;
}

}  // namespace wetout
