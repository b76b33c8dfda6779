#include "mesh/locality.hpp"

#include <algorithm>
#include <parallel/algorithm>

namespace wetout {
namespace {

constexpr int bits_per_axis = 21;

/// Puts two zero bits after each of the number's lowest 21.
std::uint64_t spread_bits(double number) {
  auto bits = static_cast<std::uint64_t>(number);
  bits = (bits | bits << 32U) & 0x1F00000000FFFFU;
  bits = (bits | bits << 16U) & 0x1F0000FF0000FFU;
  bits = (bits | bits << 8U) & 0x100F00F00F00F00FU;
  bits = (bits | bits << 4U) & 0x10C30C30C30C30C3U;
  return (bits | bits << 2U) & 0x1249249249249249U;
}

std::vector<Index> nodes_in_morton_order(const Mesh& mesh, std::span<const Index> elements) {
  const std::vector<std::uint8_t> used = mesh.nodes_used_by(elements);
  std::vector<std::pair<std::uint64_t, Index>> keyed;
  keyed.reserve(mesh.points.size());
  Box box;
  for (Index node = 0; node < count(used); ++node) {
    if (used[node] == 0) continue;
    keyed.emplace_back(0, node);
    box.include(mesh.points[node]);
  }
  const double scale = ((1U << bits_per_axis) - 1) / box.diagonal();
#pragma omp parallel for
  for (Index k = 0; k < count(keyed); ++k) {
    const Vec3 cell = scale * (mesh.points[keyed[k].second] - box.low);
    keyed[k].first = spread_bits(cell.x) << 2U | spread_bits(cell.y) << 1U | spread_bits(cell.z);
  }
  __gnu_parallel::sort(keyed.begin(), keyed.end());
  std::vector<Index> order(keyed.size());
  std::ranges::transform(keyed, order.begin(), [](const auto& entry) { return entry.second; });
  return order;
}

std::vector<Index> elements_by_first_node(const Mesh& mesh, std::span<const Index> elements,
                                          const std::vector<Index>& new_node) {
  std::vector<std::uint64_t> keyed(elements.size());
#pragma omp parallel for
  for (Index k = 0; k < count(elements); ++k) {
    const auto first = static_cast<std::uint64_t>(new_node[mesh.elements.nodes(elements[k]).front()]);
    keyed[k] = first << 32U | static_cast<std::uint32_t>(elements[k]);
  }
  __gnu_parallel::sort(keyed.begin(), keyed.end());
  std::vector<Index> order(keyed.size());
  std::ranges::transform(keyed, order.begin(), [](std::uint64_t key) { return static_cast<Index>(key); });
  return order;
}

}  // namespace

Reordered order_for_locality(const Mesh& mesh, std::span<const Index> elements) {
  Reordered result;
  result.old_node = nodes_in_morton_order(mesh, elements);
  const Index nodes = count(result.old_node);
  std::vector<Index> new_node(mesh.points.size());
  result.mesh.points.resize(nodes);
  result.mesh.node_ids.resize(nodes);
#pragma omp parallel for
  for (Index node = 0; node < nodes; ++node) {
    const Index old = result.old_node[node];
    new_node[old] = node;
    result.mesh.points[node] = mesh.points[old];
    result.mesh.node_ids[node] = mesh.node_ids[old];
  }
  result.old_element = elements_by_first_node(mesh, elements, new_node);
  result.mesh.elements = mesh.elements.select(result.old_element);
#pragma omp parallel for
  for (Index& corner : result.mesh.elements.corners) corner = new_node[corner];
  return result;
}

}  // namespace wetout
