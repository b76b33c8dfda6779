#include "src/python/array_mesh.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mesh/element_geometry.hpp"
#include "mesh/formats/group_maker.hpp"
#include "mesh/input_error.hpp"
#include "src/api/runtime.hpp"

namespace wetout::python {

ArrayMesh::ArrayMesh(std::span<const double> coordinates) {
  for (std::size_t k = 0; k + 2 < coordinates.size(); k += 3) {
    mesh_.node_ids.push_back(count(mesh_.points));
    mesh_.points.push_back({coordinates[k], coordinates[k + 1], coordinates[k + 2]});
  }
}

void ArrayMesh::add_cells(const std::string& kind, std::span<const Index> corners) {
  const auto position = std::ranges::find(kind_traits, kind, &KindTraits::name) - kind_traits.begin();
  const std::size_t each = kind_traits.at(position).corners;
  Elements& elements = mesh_.elements;
  for (std::size_t row = 0; row < corners.size() / each; ++row) {
    const Index cell = elements.size();
    elements.add(static_cast<Kind>(position), cell, corners.subspan(row * each, each));
    const ElementGeometry shape(mesh_, cell);
    if (const std::optional<std::string_view> defect = shape.defect()) {
      const Vec3 at = shape.centre();
      throw InputError(fmt::format("cell {}, a {}, {}. Mend the mesh near ({:.6g}, {:.6g}, {:.6g}).", cell,
                                   kind, *defect, at.x, at.y, at.z));
    }
  }
}

// Groups are sorted on one thread, so that a process that has only made a mesh can still fork.

void ArrayMesh::add_cell_group(const std::string& name, std::span<const Index> cells) {
  const ThreadCount one(1);
  GroupMaker(mesh_).add_elements({name, 0, 0, {}, {}, Origin::element_set}, {cells.begin(), cells.end()});
}

void ArrayMesh::add_node_group(const std::string& name, std::span<const Index> nodes) {
  const ThreadCount one(1);
  GroupMaker(mesh_).add_nodes({name, 0, 0, {}, {}, Origin::node_set}, {nodes.begin(), nodes.end()});
}

}  // namespace wetout::python
