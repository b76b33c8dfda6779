#pragma once
#include <array>

#include "mesh/mesh.hpp"

namespace wetout {

/// The point of a mesh that is nearest to a given one.
struct Location {
  Index element = -1;
  Vec3 point;
  double distance = Box::far;
  std::array<double, max_corners> weights{};  ///< of the element's corners; they sum to 1
};

/// Searches the mesh's shells and solids.
Location locate(const Mesh& mesh, Vec3 point);

}  // namespace wetout
