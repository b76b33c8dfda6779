#include "solver/flow/fill_partition.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <queue>

#include "mesh/partition.hpp"

namespace wetout {
namespace {

constexpr Index most_tiles_for_a_part = 32;
/// A smaller tile's halo costs more than its balance gains.
constexpr Index fewest_nodes_in_a_tile = 600;
/// Enough for tiles with smooth edges, and few enough for METIS to take a small part of a second.
constexpr Index clusters_for_a_tile = 128;
constexpr Index fewest_clusters = 20'000;

/// Pressure diffuses, so a front's time goes as the square of the distance in this measure.
double slowness(const Fabric& fabric, Vec3 way) {
  const auto& [k1, k2, k3] = fabric.permeability;
  const double along = std::pow(dot(way, fabric.direction), 2);
  const double through = std::pow(dot(way, fabric.normal), 2);
  return std::sqrt(fabric.porosity *
                   (along / k1 + through / k3 + std::max(0.0, dot(way, way) - along - through) / k2));
}

/// Dijkstra's search from the gates; infinite where none reaches.
std::vector<double> distances_from_gates(const LabelledMesh& mold, std::span<const Fabric> fabrics, int gates,
                                         const ClusterGraph& graph) {
  std::vector<Vec3> centres(graph.size());
  std::vector<double> distances(graph.size(), Box::far);
  for (Index node = 0; node < graph.nodes; ++node) {
    const Index cluster = node / graph.cluster_size;
    centres[cluster] += mold.mesh.points[node] / graph.nodes_in(cluster);
    if (mold.node_labels[node] != no_port && mold.node_labels[node] < gates) distances[cluster] = 0;
  }
  std::vector<const Fabric*> fastest(graph.size());
  for (Index e = 0; e < mold.mesh.elements.size(); ++e) {
    const Fabric& fabric = fabrics[mold.element_labels[e]];
    for (const Index node : mold.mesh.elements.nodes(e)) {
      const Fabric*& known = fastest[node / graph.cluster_size];
      if (known == nullptr || fabric.permeability[0] > known->permeability[0]) known = &fabric;
    }
  }

  std::priority_queue<std::pair<double, Index>, std::vector<std::pair<double, Index>>, std::greater<>> queue;
  for (Index cluster = 0; cluster < graph.size(); ++cluster) {
    if (distances[cluster] == 0) queue.emplace(0, cluster);
  }
  while (!queue.empty()) {
    const auto [distance, from] = queue.top();
    queue.pop();
    if (distance > distances[from]) continue;
    for (Index k = graph.offsets[from]; k < graph.offsets[from + 1]; ++k) {
      const Index to = graph.neighbours[k];
      const double further = distance + slowness(*fastest[to], centres[to] - centres[from]);
      if (further < distances[to]) queue.emplace(distances[to] = further, to);
    }
  }
  return distances;
}

struct Tile {
  double nodes = 0;
  double distance_sum = 0;
};

/// Each tile's part. In the order in which the front should reach them, each goes to the part that would
/// then be least loaded.
std::vector<int> deal_out(const std::vector<Tile>& tiles, std::span<const double> shares) {
  std::vector<int> order(tiles.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](int t) { return tiles[t].distance_sum / std::max(tiles[t].nodes, 1.0); });
  std::vector<int> parts(shares.size());
  std::iota(parts.begin(), parts.end(), 0);
  std::vector<double> loads(shares.size());
  std::vector<int> part_of_tile(tiles.size());
  for (const int t : order) {
    part_of_tile[t] =
        std::ranges::min(parts, {}, [&](int part) { return (loads[part] + tiles[t].nodes) / shares[part]; });
    loads[part_of_tile[t]] += tiles[t].nodes;
  }
  return part_of_tile;
}

}  // namespace

std::vector<int> partition_for_fill(const LabelledMesh& mold, std::span<const Fabric> fabrics, int gates,
                                    std::span<const double> shares) {
  const Index nodes = count(mold.mesh.points);
  const Index tiles_for_a_part =
      std::clamp(nodes / count(shares) / fewest_nodes_in_a_tile, 1, most_tiles_for_a_part);
  const Index tiles = tiles_for_a_part * count(shares);
  const ClusterGraph graph =
      make_cluster_graph(mold.mesh, std::max(fewest_clusters, clusters_for_a_tile * tiles));
  std::vector<Index> weights(graph.size());
  for (Index cluster = 0; cluster < graph.size(); ++cluster) weights[cluster] = graph.nodes_in(cluster);

  std::vector<int> part_of_cluster;
  if (tiles_for_a_part == 1) {
    part_of_cluster = partition_clusters(graph, shares, weights);
  } else {
    const std::vector<int> tile_of_cluster = partition_clusters(graph, std::vector(tiles, 1.0), weights);
    const std::vector<double> distances = distances_from_gates(mold, fabrics, gates, graph);
    std::vector<Tile> all(tiles);
    for (Index cluster = 0; cluster < graph.size(); ++cluster) {
      all[tile_of_cluster[cluster]].nodes += weights[cluster];
      all[tile_of_cluster[cluster]].distance_sum += weights[cluster] * distances[cluster];
    }
    part_of_cluster = select(deal_out(all, shares), tile_of_cluster);
  }
  std::vector<int> part_of_node(nodes);
  for (Index node = 0; node < nodes; ++node) part_of_node[node] = part_of_cluster[node / graph.cluster_size];
  return part_of_node;
}

}  // namespace wetout
