#pragma once
#include <span>
#include <vector>

#include "mesh/mesh.hpp"

namespace wetout {

/// A mesh cut down and renumbered, with the old position of each node and element.
struct Reordered {
  Mesh mesh;
  std::vector<Index> old_node;
  std::vector<Index> old_element;
};

/// The listed elements and their nodes, without groups, along a space-filling curve: neighbours in
/// space become neighbours in memory, and the wet part of a mold becomes a few long runs of nodes.
Reordered order_for_locality(const Mesh& mesh, std::span<const Index> elements);

}  // namespace wetout
