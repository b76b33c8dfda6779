#pragma once
#include "solver/parallel/communicator.hpp"
#include "src/case/case.hpp"

namespace wetout {

/// Reads a case file on the root and parses it on every rank. Collective; throws InputError on all.
Case load_case(const Communicator& comm, const std::filesystem::path& path,
               const std::vector<std::string>& overrides);

/// A case laid on its mesh, before that is partitioned.
struct WholeMold {
  LabelledMesh mesh;  ///< only what carries resin, labelled as in Model
  std::vector<Sensor> sensors;
};

/// Finds the case's groups and points in the mesh. Throws InputError.
WholeMold lay_case_on_mesh(const Case& input, Mesh mesh);

/// Partitions the root's mold and gives each rank its model. Collective.
Model distribute_model(const Communicator& comm, const Case& input, WholeMold mold);

}  // namespace wetout
