#include "mesh/formats/group_maker.hpp"

#include <algorithm>

#include "mesh/boundary.hpp"
#include "mesh/formats/id_list.hpp"

namespace wetout {
namespace {

/// The side's distinct nodes in order round it, then -1.
std::array<Index, 4> nodes_round(const Elements& elements, Index element, int side) {
  std::array<Index, 4> nodes{-1, -1, -1, -1};
  int distinct = 0;
  for (const int corner : sides_of(elements.kinds[element])[side]) {
    const Index node = elements.nodes(element)[corner];
    if (!std::ranges::contains(nodes, node)) nodes[distinct++] = node;
  }
  return nodes;
}

}  // namespace

SideKey side_key(const Elements& elements, Index element, int side) {
  SideKey key = nodes_round(elements, element, side);
  std::ranges::sort(key, std::greater{});
  return key;
}

void GroupMaker::add_elements(const Group& pattern, std::vector<Index> elements) {
  make_ascending(elements);
  std::array<std::vector<Index>, 4> by_dimension;
  for (const Index e : elements) by_dimension[mesh_.elements.dimension(e)].push_back(e);
  for (int dimension = 0; dimension < 4; ++dimension) {
    if (by_dimension[dimension].empty()) continue;
    Group& group = mesh_.groups.emplace_back(pattern);
    group.dimension = dimension;
    group.elements = std::move(by_dimension[dimension]);
  }
}

void GroupMaker::add_nodes(const Group& pattern, std::vector<Index> nodes) {
  for (Index& node : nodes) node = point_on(node);
  add_elements(pattern, std::move(nodes));
}

Index GroupMaker::point_on(Index node) {
  points_.resize(mesh_.points.size(), -1);
  if (points_[node] < 0) {
    points_[node] = mesh_.elements.size();
    mesh_.elements.add(Kind::point, implied, {&node, 1});
  }
  return points_[node];
}

Index GroupMaker::side_of(Index element, int side) {
  const std::array<Index, 4> nodes = nodes_round(mesh_.elements, element, side);
  const std::size_t corners = nodes.size() - std::ranges::count(nodes, -1);
  if (corners == 1) return point_on(nodes[0]);
  const auto [made, is_new] =
      sides_.try_emplace(side_key(mesh_.elements, element, side), mesh_.elements.size());
  constexpr std::array kinds{Kind::line, Kind::triangle, Kind::quad};
  if (is_new) mesh_.elements.add(kinds[corners - 2], implied, std::span(nodes).first(corners));
  return made->second;
}

}  // namespace wetout
