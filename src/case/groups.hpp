#pragma once
#include <string>

#include "mesh/mesh.hpp"

namespace wetout {

/// The group that a case means by `name`: its name or number, with "point:", "line:", "surface:" or
/// "volume:" in front where several share that. Throws InputError at `place` unless there is just one.
/// @param user  who asks, such as `gate "main"`
const Group& find_group(const Mesh& mesh, const std::string& mesh_name, const std::string& name,
                        const std::string& user, const std::string& place);

}  // namespace wetout
