#include "solver/flow/fill_partition.hpp"

#include <algorithm>
#include <numeric>

#include "mesh/bisection.hpp"
#include "mesh/partition.hpp"
#include "solver/flow/gate_distances.hpp"

namespace wetout {
namespace {

constexpr Index most_tiles_for_a_rank = 32;
/// A smaller tile's halo costs more than its balance gains.
constexpr Index fewest_nodes_in_a_tile = 600;
/// Enough for tiles with smooth edges, and few enough for METIS to take a small part of a second.
constexpr Index clusters_for_a_tile = 128;
constexpr Index fewest_clusters = 20'000;
/// Schwarz's iterations feel every notch in a border, and cost far more than METIS.
constexpr Index fewest_clusters_for_subdomains = 300'000;

/// How many nodes each will be once the plies are resolved.
std::vector<Index> column_heights(const LabelledMesh& mold, std::span<const Section> sections) {
  std::vector<Index> heights(mold.mesh.points.size(), 1);
  if (std::ranges::none_of(sections, &Section::resolved)) return heights;
  std::vector<Index> levels;
  std::ranges::transform(sections, std::back_inserter(levels), &Section::levels);
  for (Index e = 0; e < mold.mesh.elements.size(); ++e) {
    for (const Index node : mold.mesh.elements.nodes(e))
      heights[node] = std::max(heights[node], levels[mold.element_labels[e]]);
  }
  return heights;
}

std::vector<int> cut_with_metis(const ClusterGraph& graph, std::span<const double> shares,
                                std::span<const Index> weights, bool wants_round_parts) {
  std::vector<Index> of_clusters(graph.size());
  for (Index node = 0; node < graph.nodes; ++node) of_clusters[node / graph.cluster_size] += weights[node];
  const std::vector<int> tile_of_cluster = partition_clusters(graph, shares, of_clusters, wants_round_parts);
  std::vector<int> tiles(graph.nodes);
  for (Index node = 0; node < graph.nodes; ++node) tiles[node] = tile_of_cluster[node / graph.cluster_size];
  return tiles;
}

struct Tile {
  double nodes = 0;
  double distance_sum = 0;  ///< of its nodes from the gates
};

/// Each tile's rank. In the order in which the front should reach them, each goes to the rank that would
/// then be least loaded.
std::vector<int> deal_by_arrival(const std::vector<Tile>& tiles, std::span<const double> shares) {
  std::vector<int> order(tiles.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, {},
                           [&](int t) { return tiles[t].distance_sum / std::max(tiles[t].nodes, 1.0); });
  std::vector<int> ranks(shares.size());
  std::ranges::iota(ranks, 0);
  std::vector<double> loads(shares.size());
  std::vector<int> rank_of_tile(tiles.size());
  for (const int t : order) {
    rank_of_tile[t] =
        std::ranges::min(ranks, {}, [&](int rank) { return (loads[rank] + tiles[t].nodes) / shares[rank]; });
    loads[rank_of_tile[t]] += tiles[t].nodes;
  }
  return rank_of_tile;
}

/// Tiles that follow each other lie together, since all are cut by halving.
std::vector<int> deal_in_runs(int tiles, std::span<const double> shares) {
  std::vector<double> ends(shares.size());
  std::partial_sum(shares.begin(), shares.end(), ends.begin());
  std::vector<int> rank_of_tile(tiles);
  for (int t = 0; t < tiles; ++t)
    rank_of_tile[t] =
        static_cast<int>(std::ranges::lower_bound(ends, (t + 0.5) / tiles * ends.back()) - ends.begin());
  return rank_of_tile;
}

}  // namespace

Partition partition_for_fill(const LabelledMesh& mold, std::span<const Section> sections,
                             std::span<const double> shares, Partitioner method, int tiles) {
  const Index nodes = count(mold.mesh.points);
  const int ranks = count(shares);
  const bool are_subdomains = tiles > 0;
  const bool balances = method == Partitioner::metis_balanced;
  if (!are_subdomains)
    tiles =
        ranks * (balances ? std::clamp(nodes / ranks / fewest_nodes_in_a_tile, 1, most_tiles_for_a_rank) : 1);
  const std::vector<double> sizes =
      tiles == ranks ? std::vector(shares.begin(), shares.end()) : std::vector(tiles, 1.0);
  const std::vector<Index> weights = column_heights(mold, sections);

  // METIS would leave some of very small subdomains empty.
  const bool uses_metis = (balances || method == Partitioner::metis) &&
                          (!are_subdomains || nodes >= fewest_clusters_in_a_part * tiles);
  ClusterGraph graph;
  if (uses_metis) {
    graph = make_cluster_graph(mold.mesh,
                               std::max(are_subdomains ? fewest_clusters_for_subdomains : fewest_clusters,
                                        clusters_for_a_tile * tiles));
  }
  Partition partition;
  partition.tile = uses_metis ? cut_with_metis(graph, sizes, weights, are_subdomains)
                              : bisect(mold.mesh.points, weights, sizes, method == Partitioner::strips);
  if (tiles == ranks) {
    partition.rank = partition.tile;
  } else if (balances && uses_metis) {
    const std::vector<double> distances = distances_from_gates(mold, sections, graph);
    std::vector<Tile> all(tiles);
    for (Index node = 0; node < nodes; ++node) {
      all[partition.tile[node]].nodes += weights[node];
      all[partition.tile[node]].distance_sum += weights[node] * distances[node / graph.cluster_size];
    }
    partition.rank = select(deal_by_arrival(all, shares), partition.tile);
  } else {
    partition.rank = select(deal_in_runs(tiles, shares), partition.tile);
  }
  return partition;
}

}  // namespace wetout
