#pragma once
#include <span>
#include <vector>

#include "solver/flow/edge_list.hpp"
#include "solver/flow/model.hpp"

namespace wetout {

/// What one rank's elements contribute to the network.
struct ElementSums {
  std::vector<EdgeList> edges;
  std::vector<double> corner_pores;  ///< pore volume, for each entry of Elements::corners
};

/// Linear triangles, two for a quadrilateral, with their edges flipped until the mesh is Delaunay in
/// the fabric's own metric. Collective.
void add_shells(const Communicator& comm, const Model& model, const IndexMap& nodes, ElementSums& sums);

/// Linear tetrahedra and the usual pyramids, wedges and hexahedra. The last two are integrated at their
/// corners, so that in a regular mesh only their edges conduct, however thin they are.
void add_solids(const Model& model, const IndexMap& nodes, ElementSums& sums);

}  // namespace wetout
