#include "mesh/marks.hpp"

#include <algorithm>
#include <bit>

#include "mesh/boundary.hpp"

namespace wetout {
namespace {

/// Of each host that has any, its corners in the set.
std::vector<Mark> touching(const Mesh& mesh, std::span<const Index> hosts,
                           const std::vector<std::uint8_t>& in_set) {
  std::vector<CornerSet> corners(hosts.size());
#pragma omp parallel for
  for (Index k = 0; k < count(hosts); ++k) {
    corners[k] = corners_where(mesh.elements.nodes(hosts[k]), [&](Index node) { return in_set[node] != 0; });
  }
  std::vector<Mark> marks;
  for (Index k = 0; k < count(hosts); ++k) {
    if (corners[k] != 0) marks.push_back({hosts[k], corners[k]});
  }
  return marks;
}

}  // namespace

std::vector<Mark> marks_under(const Mesh& mesh, std::span<const Index> hosts, std::span<const Index> others) {
  using Touch = std::pair<Index, Index>;  // a node, and a host of it
  std::vector<Touch> touches;
  for (const Mark& mark : touching(mesh, hosts, mesh.nodes_used_by(others))) {
    for_each_node(mesh.elements, mark, [&](Index node) { touches.emplace_back(node, mark.element); });
  }
  std::ranges::sort(touches);

  std::vector<Mark> marks;
  for (const Index other : others) {
    const std::span<const Index> nodes = mesh.elements.nodes(other);
    std::array<bool, max_corners> covered{};
    for (int corner = 0; corner < count(nodes); ++corner) {
      if (covered[corner]) continue;
      Mark best;
      const std::span at_corner(std::ranges::lower_bound(touches, nodes[corner], {}, &Touch::first),
                                std::ranges::upper_bound(touches, nodes[corner], {}, &Touch::first));
      for (const Touch& touch : at_corner) {
        const CornerSet shared = corners_where(mesh.elements.nodes(touch.second), [&](Index node) {
          return std::ranges::contains(nodes, node);
        });
        if (std::popcount(shared) > std::popcount(best.corners)) best = {touch.second, shared};
      }
      if (best.corners == 0) continue;
      marks.push_back(best);
      for_each_node(mesh.elements, best,
                    [&](Index node) { covered[std::ranges::find(nodes, node) - nodes.begin()] = true; });
    }
  }
  return marks;
}

std::vector<Mark> marks_spanned(const Mesh& mesh, std::span<const Index> hosts,
                                const std::vector<std::uint8_t>& in_set) {
  std::vector<Mark> marks = touching(mesh, hosts, in_set);
  std::vector<Index> elements;
  for (const Mark& mark : marks) elements.push_back(mark.element);

  std::vector<Mark> sides;
  std::vector<std::uint8_t> on_side(in_set.size());
  for (const Mark& side : free_sides(mesh, elements)) {
    bool inside = true;
    for_each_node(mesh.elements, side, [&](Index node) { inside = inside && in_set[node] != 0; });
    if (!inside) continue;
    sides.push_back(side);
    for_each_node(mesh.elements, side, [&](Index node) { on_side[node] = 1; });
  }
  bool all_on_sides = true;
  for (const Mark& mark : marks) {
    for_each_node(mesh.elements, mark,
                  [&](Index node) { all_on_sides = all_on_sides && on_side[node] != 0; });
  }
  return all_on_sides ? sides : marks;
}

}  // namespace wetout
