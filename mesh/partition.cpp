#include "mesh/partition.hpp"

#include <metis.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace wetout {
namespace {

/// With fewer nodes than this in a part, METIS starts to leave parts empty and to print about it.
constexpr Index fewest_nodes_in_a_part = 16;

struct Graph {
  std::vector<idx_t> offsets{0};
  std::vector<idx_t> neighbours;
};

/// Joins the nodes that share an element.
Graph node_graph(const Mesh& mesh) {
  const Elements& elements = mesh.elements;
  std::vector<std::int64_t> start(mesh.points.size() + 2);
  for (const Index node : elements.corners) ++start[node + 2];
  std::partial_sum(start.begin(), start.end(), start.begin());
  std::vector<Index> touching(elements.corners.size());
  for (Index e = 0; e < elements.size(); ++e) {
    for (const Index node : elements.nodes(e)) touching[start[node + 1]++] = e;
  }

  Graph graph;
  std::vector<Index> last_seen_from(mesh.points.size(), -1);
  for (Index node = 0; node < count(mesh.points); ++node) {
    last_seen_from[node] = node;
    for (std::int64_t k = start[node]; k < start[node + 1]; ++k) {
      for (const Index other : elements.nodes(touching[k])) {
        if (std::exchange(last_seen_from[other], node) != node) graph.neighbours.push_back(other);
      }
    }
    if (graph.neighbours.size() > std::numeric_limits<idx_t>::max()) {
      throw std::length_error("the mesh has more edges than METIS can count.");
    }
    graph.offsets.push_back(static_cast<idx_t>(graph.neighbours.size()));
  }
  return graph;
}

}  // namespace

std::vector<int> partition_nodes(const Mesh& mesh, const Balance& balance) {
  idx_t nodes = count(mesh.points);
  idx_t parts = std::min(count(balance.shares), nodes / fewest_nodes_in_a_part);
  std::vector<idx_t> part_of(nodes, 0);
  if (parts <= 1) return part_of;  // METIS fails when asked for one part

  idx_t constraints = balance.constraints;
  const double total = std::accumulate(balance.shares.begin(), balance.shares.begin() + parts, 0.0);
  std::vector<real_t> targets;
  for (int part = 0; part < parts; ++part) {
    targets.insert(targets.end(), constraints, static_cast<real_t>(balance.shares[part] / total));
  }
  Graph graph = node_graph(mesh);
  std::vector<idx_t> weights = balance.weights;
  idx_t cut = 0;
  const int status = METIS_PartGraphKway(&nodes, &constraints, graph.offsets.data(), graph.neighbours.data(),
                                         weights.empty() ? nullptr : weights.data(), nullptr, nullptr, &parts,
                                         targets.data(), nullptr, nullptr, &cut, part_of.data());
  if (status != METIS_OK) throw std::runtime_error("METIS could not partition the mesh.");
  return part_of;
}

}  // namespace wetout
