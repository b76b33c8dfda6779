#include "mesh/shapes.hpp"

#include <functional>
#include <numbers>

namespace wetout {
namespace {

/// The elements that fill one cell, by the cell's corners in a hexahedron's order; 8 is its centre.
std::vector<std::vector<int>> cell_pattern(Kind kind) {
  switch (kind) {
    case Kind::triangle:
      return {{0, 1, 2}, {0, 2, 3}};
    case Kind::quad:
      return {{0, 1, 2, 3}};
    case Kind::tet:
      return {{0, 1, 2, 6}, {0, 2, 3, 6}, {0, 3, 7, 6}, {0, 7, 4, 6}, {0, 4, 5, 6}, {0, 5, 1, 6}};
    case Kind::pyramid:
      return {{0, 1, 2, 3, 8}, {4, 7, 6, 5, 8}, {0, 4, 5, 1, 8},
              {1, 5, 6, 2, 8}, {2, 6, 7, 3, 8}, {3, 7, 4, 0, 8}};
    case Kind::wedge:
      return {{0, 1, 2, 4, 5, 6}, {0, 2, 3, 4, 6, 7}};
    default:
      return {{0, 1, 2, 3, 4, 5, 6, 7}};
  }
}

/// A cell's sides at the low and high end of each direction. A shell's are the first two corners.
constexpr std::array<std::array<int, 4>, 6> cell_sides{
    {{0, 3, 7, 4}, {1, 2, 6, 5}, {0, 1, 5, 4}, {3, 2, 6, 7}, {0, 1, 2, 3}, {4, 5, 6, 7}}};

struct Grid {
  CellCounts cells;
  bool closed;                            ///< the second direction runs in a circle
  std::function<Vec3(Vec3)> place;        ///< from the unit cube to space
  std::array<std::string, 6> side_names;  ///< empty for a side that gets no group
};

class GridMesher {
 public:
  GridMesher(Grid grid, Kind kind)
      : grid_(std::move(grid)),
        kind_(kind),
        solid_(traits(kind).dimension == 3),
        pattern_(cell_pattern(kind)) {
    if (!solid_) grid_.cells[2] = 1;
    nodes_ = {grid_.cells[0] + 1, grid_.cells[1] + (grid_.closed ? 0 : 1), solid_ ? grid_.cells[2] + 1 : 1};
  }

  Mesh mesh() && {
    const int dimension = traits(kind_).dimension;
    for (int side = 0; side < 6; ++side) {
      mesh_.groups.push_back({grid_.side_names[side], side + 1, dimension - 1, {}});
    }
    mesh_.groups.push_back({"body", 7, dimension, {}});
    for_each_up_to(nodes_, [&](CellCounts at) {
      add_node(grid_.place(
          {1.0 * at[0] / grid_.cells[0], 1.0 * at[1] / grid_.cells[1], 1.0 * at[2] / grid_.cells[2]}));
    });
    for_each_up_to(grid_.cells, [&](CellCounts at) { add_cell(at); });
    std::erase_if(mesh_.groups, [](const Group& group) { return group.elements.empty(); });
    return std::move(mesh_);
  }

 private:
  template <class Visit>
  static void for_each_up_to(CellCounts ends, Visit visit) {
    for (Index i = 0; i < ends[0]; ++i) {
      for (Index j = 0; j < ends[1]; ++j) {
        for (Index k = 0; k < ends[2]; ++k) visit({i, j, k});
      }
    }
  }

  Index add_node(Vec3 point) {
    mesh_.points.push_back(point);
    mesh_.node_ids.push_back(count(mesh_.points));
    return count(mesh_.points) - 1;
  }

  void add_cell(CellCounts at) {
    std::array<Index, 9> cell{};
    Vec3 centre;
    for (int c = 0; c < 8; ++c) {
      const Index i = at[0] + (c + 1) / 2 % 2;
      const Index j = (at[1] + c / 2 % 2) % nodes_[1];
      const Index k = (at[2] + c / 4) % nodes_[2];
      cell[c] = (i * nodes_[1] + j) * nodes_[2] + k;
      centre += mesh_.points[cell[c]] / 8;
    }
    if (kind_ == Kind::pyramid) cell[8] = add_node(centre);

    const auto add = [&](Kind kind, std::span<const int> corners, Group& group) {
      std::array<Index, max_corners> nodes{};
      for (int c = 0; c < traits(kind).corners; ++c) nodes[c] = cell[corners[c]];
      group.elements.push_back(mesh_.elements.size());
      mesh_.elements.add(kind, mesh_.elements.size() + 1, std::span(nodes).first(traits(kind).corners));
    };
    for (const std::vector<int>& corners : pattern_) add(kind_, corners, mesh_.groups.back());
    for (int side = 0; side < (solid_ ? 6 : 4); ++side) {
      const Index end = side % 2 == 0 ? 0 : grid_.cells[side / 2] - 1;
      if (at[side / 2] == end && !grid_.side_names[side].empty()) {
        add(solid_ ? Kind::quad : Kind::line, cell_sides[side], mesh_.groups[side]);
      }
    }
  }

  Grid grid_;
  Kind kind_;
  bool solid_;
  std::vector<std::vector<int>> pattern_;
  CellCounts nodes_{};
  Mesh mesh_;
};

}  // namespace

int elements_in_a_cell(Kind kind) { return count(cell_pattern(kind)); }

Mesh make_box(Vec3 size, CellCounts cells, Kind kind) {
  const auto place = [size](Vec3 u) { return Vec3{u.x * size.x, u.y * size.y, u.z * size.z}; };
  return GridMesher({cells, false, place, {"left", "right", "front", "back", "bottom", "top"}}, kind).mesh();
}

Mesh make_disc(DiscSize size, CellCounts cells, Kind kind) {
  const auto place = [size](Vec3 u) {
    const double radius = size.hole_radius * std::pow(size.radius / size.hole_radius, u.x);
    const double angle = 2 * std::numbers::pi * u.y;
    return Vec3{radius * std::cos(angle), radius * std::sin(angle), u.z * size.height};
  };
  return GridMesher({cells, true, place, {"hole", "rim", "", "", "bottom", "top"}}, kind).mesh();
}

}  // namespace wetout
