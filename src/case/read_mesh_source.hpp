#pragma once
#include "src/case/case.hpp"
#include "src/case/table.hpp"

namespace wetout {

/// Reads the case's [mesh]: a file, looked for from `folder`, or a built-in shape.
MeshSource read_mesh_source(Table& root, const std::filesystem::path& folder);

}  // namespace wetout
