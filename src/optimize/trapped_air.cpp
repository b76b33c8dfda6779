#include "src/optimize/trapped_air.hpp"

#include <algorithm>
#include <set>

#include "mesh/disjoint_sets.hpp"

namespace wetout::optimize {

std::vector<Island> find_islands(const Csr& graph, std::span<const double> pores,
                                 std::span<const float> lateness, const std::vector<bool>& has_vent) {
  std::vector<Index> order(lateness.size());
  std::ranges::iota(order, 0);
  std::ranges::sort(order, std::greater{}, [&](Index node) { return std::pair(lateness[node], node); });

  std::vector<Island> islands(order.size(), {-1, 0});
  std::vector<bool> is_vented = has_vent;
  is_vented.resize(order.size());
  DisjointSets sets(count(order));
  std::vector<Island> cut_off;
  for (const Index node : order) {
    Island whole{node, 0};
    bool vented = is_vented[node];
    for (Index at = graph.starts[node]; at < graph.starts[node + 1]; ++at) {
      const Index other = sets.lowest(graph.columns[at]);
      if (islands[other].peak < 0 || other == sets.lowest(node)) continue;
      // The smaller of two ends here, and the larger goes on growing.
      Island part = islands[other];
      if (!is_vented[other] && part.air > whole.air) std::swap(part, whole);
      if (!is_vented[other] && part.air > 0) cut_off.push_back(part);
      vented = vented || is_vented[other];
      sets.join(node, other);
    }
    if (vented && whole.air > 0) cut_off.push_back(whole);
    islands[node].peak = node;
    islands[sets.lowest(node)] = {whole.peak, whole.air + pores[node]};
    is_vented[sets.lowest(node)] = vented;
  }
  if (!is_vented.front()) cut_off.push_back(islands.front());
  std::ranges::stable_sort(cut_off, std::greater{}, &Island::air);
  return cut_off;
}

AirForecast::AirForecast(const Responses& responses, std::span<const Vec3> kept, int vents)
    : shares_(responses.probes()), has_vent_(responses.probes()), vents_to_place_(kept.empty() ? vents : 0) {
  const GateMold& mold = responses.mold();
  const Index stride = responses.probe_stride();
  const double total = std::accumulate(mold.pores.begin(), mold.pores.end(), 0.0);
  for (Index probe = 0; probe < responses.probes(); ++probe) {
    std::set<Index> neighbours;
    for (Index node = probe * stride; node < std::min((probe + 1) * stride, mold.nodes()); ++node) {
      shares_[probe] += mold.pores[node] / total;
      for (Index at = mold.matrix.starts[node]; at < mold.matrix.starts[node + 1]; ++at)
        neighbours.insert(mold.matrix.columns[at] / stride);
    }
    graph_.columns.append_range(neighbours);
    graph_.starts.push_back(count(graph_.columns));
  }
  std::vector<Index> probes(responses.probes());
  std::ranges::iota(probes, 0);
  for (const Vec3 vent : kept)
    has_vent_[std::ranges::min(probes, {},
                               [&](Index probe) { return norm(mold.point(probe * stride) - vent); })] = true;
}

double AirForecast::trapped(std::span<const float> lateness) const {
  const std::vector<Island> islands = find_islands(graph_, shares_, lateness, has_vent_);
  double air = 0;
  for (int k = vents_to_place_; k < count(islands); ++k) air += islands[k].air;
  return air;
}

}  // namespace wetout::optimize
