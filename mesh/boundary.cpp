#include "mesh/boundary.hpp"

#include <algorithm>
#include <functional>
#include <parallel/algorithm>
#include <utility>

#include "mesh/derived_id.hpp"

namespace wetout {

using SideList = std::vector<std::vector<int>>;

const SideList& sides_of(Kind kind) {
  static const std::array<SideList, kind_traits.size()> sides{
      SideList{},
      SideList{},
      SideList{{0, 1}, {1, 2}, {2, 0}},
      SideList{{0, 1}, {1, 2}, {2, 3}, {3, 0}},
      SideList{{0, 1, 2}, {0, 1, 3}, {0, 2, 3}, {1, 2, 3}},
      SideList{{0, 1, 2, 3}, {0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}},
      SideList{{0, 1, 2}, {3, 4, 5}, {0, 1, 4, 3}, {1, 2, 5, 4}, {2, 0, 3, 5}},
      SideList{{0, 1, 2, 3}, {4, 5, 6, 7}, {0, 1, 5, 4}, {1, 2, 6, 5}, {2, 3, 7, 6}, {3, 0, 4, 7}}};
  return sides[std::to_underlying(kind)];
}

const std::vector<std::array<int, 2>>& edges_of(Kind kind) {
  static const auto edges = [] {
    std::array<std::vector<std::array<int, 2>>, kind_traits.size()> all{{{}, {{0, 1}}}};
    for (std::size_t k = 0; k < all.size(); ++k) {
      for (const std::vector<int>& side : sides_of(static_cast<Kind>(k))) {
        for (std::size_t i = 0; i < side.size(); ++i) {
          const auto [low, high] = std::minmax(side[i], side[(i + 1) % side.size()]);
          if (!std::ranges::contains(all[k], std::array{low, high})) all[k].push_back({low, high});
        }
      }
    }
    return all;
  }();
  return edges[std::to_underlying(kind)];
}

namespace {

/// @param name  gives a node's
template <class Name>
void add_sides(const Elements& elements, Index element, Name name, std::vector<std::uint64_t>& sums) {
  const std::span<const Index> nodes = elements.nodes(element);
  std::array<std::uint64_t, max_corners> hashes{};
  std::array<std::uint64_t, max_corners> own{};
  for (int c = 0; c < count(nodes); ++c) hashes[c] = scramble(name(nodes[c]) + 1);
  for (const std::vector<int>& side : sides_of(elements.kinds[element])) {
    // A collapsed side has a node twice in a row, which counts once.
    std::uint64_t sum = 0;
    int distinct = 0;
    int last = side.back();
    for (const int corner : side) {
      if (nodes[std::exchange(last, corner)] == nodes[corner]) continue;
      sum += hashes[corner];
      distinct |= 1 << corner;
    }
    sum = scramble(sum);
    for (const int corner : side) own[corner] ^= has_corner(distinct, corner) ? sum : 0;
  }
  for (int c = 0; c < count(nodes); ++c) {
#pragma omp atomic
    sums[nodes[c]] ^= own[c];
  }
}

}  // namespace

std::vector<std::uint64_t> unpaired_sides(const Elements& elements, Index nodes, GlobalIndex first,
                                          std::span<const GlobalIndex> ghosts) {
  std::vector<std::uint64_t> sums(nodes);
  const Index owned = nodes - count(ghosts);
  const auto name = [&](Index node) { return node < owned ? first + node : ghosts[node - owned]; };
#pragma omp parallel for
  for (Index e = 0; e < elements.size(); ++e) add_sides(elements, e, name, sums);
  return sums;
}

std::vector<Mark> free_sides(const Mesh& mesh, std::span<const Index> elements) {
  struct Side {
    std::array<Index, 4> nodes;  ///< distinct, in descending order, then -1
    Index element;
    CornerSet corners;
  };
  std::vector<std::uint64_t> unpaired(mesh.points.size());
#pragma omp parallel for
  for (Index k = 0; k < count(elements); ++k)
    add_sides(mesh.elements, elements[k], std::identity{}, unpaired);
  std::vector<Side> sides;
  for (const Index e : elements) {
    const CornerSet exposed =
        corners_where(mesh.elements.nodes(e), [&](Index n) { return unpaired[n] != 0; });
    if (exposed == 0) continue;
    for (const std::vector<int>& corners : sides_of(mesh.elements.kinds[e])) {
      if ((corner_set(corners) & ~exposed) != 0) continue;
      std::array<Index, 4> nodes{-1, -1, -1, -1};
      for (std::size_t i = 0; i < corners.size(); ++i) nodes[i] = mesh.elements.nodes(e)[corners[i]];
      std::ranges::sort(nodes, std::greater{});
      std::fill(std::unique(nodes.begin(), nodes.end()), nodes.end(), -1);
      const bool collapsed = nodes[mesh.elements.dimension(e) - 1] < 0;
      if (!collapsed) sides.push_back({nodes, e, corner_set(corners)});
    }
  }
  __gnu_parallel::sort(sides.begin(), sides.end(),
                       [](const Side& a, const Side& b) { return a.nodes < b.nodes; });

  std::vector<Mark> free;
  for (Index i = 0; i < count(sides); ++i) {
    const auto repeats = [&](Index other) {
      return other >= 0 && other < count(sides) && sides[other].nodes == sides[i].nodes;
    };
    if (!repeats(i - 1) && !repeats(i + 1)) free.push_back({sides[i].element, sides[i].corners});
  }
  return free;
}

Elements faces_of(const Elements& elements, std::span<const Mark> marks) {
  Elements faces;
  for (const Mark& mark : marks) {
    for (const std::vector<int>& side : sides_of(elements.kinds[mark.element])) {
      if (side.size() < 3 || corner_set(side) != mark.corners) continue;
      std::vector<Index> nodes;
      for (const int corner : side) nodes.push_back(elements.nodes(mark.element)[corner]);
      faces.add(side.size() == 3 ? Kind::triangle : Kind::quad, implied, nodes);
    }
  }
  return faces;
}

}  // namespace wetout
