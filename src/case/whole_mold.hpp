#pragma once
#include "src/case/case.hpp"

namespace wetout {

/// What the whole mesh shows about a gate or vent.
struct PortOnMesh {
  bool has_nodes = false;  ///< one of its groups is of nodes, which may stand alone
  Vec3 at;                 ///< its `at`, or the node that the same point of a runner came to lie on
};

/// Shells or solids of the file with no preform, other than the faces of those that have one.
struct Unused {
  Index elements = 0;
  Vec3 first;  ///< its centre

  [[nodiscard]] std::string in_words() const;
};

/// The fault of a case whose preforms leave some of the part uncovered.
struct BareElements : InputError {
  BareElements(const std::string& place, const std::string& message, Unused bare)
      : InputError(place, message), unused(bare) {}
  Unused unused;
};

/// A case laid on its mesh, before that is partitioned, refined and extruded.
struct WholeMold {
  LabelledMesh mesh;  ///< only what carries resin. A mark's label is its port.
  std::vector<Section> sections;
  std::vector<PortOnMesh> ports;
  Box bounds;
  Unused unused;
  double elements_to_come = 0;  ///< once refined, and with its plies
  double nodes_to_come = 0;     ///< about as many as the model will have
};

/// Finds the case's groups in the mesh. Throws InputError.
WholeMold lay_case_on_mesh(const Case& input, Mesh mesh);

}  // namespace wetout
