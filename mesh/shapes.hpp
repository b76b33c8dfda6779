#pragma once
#include <array>

#include "mesh/mesh.hpp"

namespace wetout {

/// Cells along the three directions of a shape. The third is ignored for shells.
using CellCounts = std::array<Index, 3>;

/// A plate (of triangles or quadrilaterals) or a block (of any solid) from the origin to `size`.
/// Groups: "body"; "left" and "right" at the ends of x, "front" and "back" of y, "bottom" and "top" of z.
Mesh make_box(Vec3 size, CellCounts cells, Kind kind);

int elements_in_a_cell(Kind kind);

struct DiscSize {
  double hole_radius, radius, height;
};

/// A disc round the z axis with a hole in the middle, in cells outward, around and upward. The rings
/// widen in proportion to their radius. Groups: "body", "hole", "rim"; for solids "bottom" and "top".
Mesh make_disc(DiscSize size, CellCounts cells, Kind kind);

}  // namespace wetout
