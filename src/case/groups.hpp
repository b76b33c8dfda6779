#pragma once
#include <string>
#include <vector>

#include "mesh/mesh.hpp"

namespace wetout {

/// The elements that a case means by `name`, ascending. That is a group's name or number, with prefixes
/// such as "line:" or "property:" where several share it. Groups outside the range of dimensions count
/// only if there is no other, so that the caller can say what is wrong with them.
/// Throws InputError at `place` if the name is unknown or ambiguous.
/// @param user  who asks, such as `gate "main"`
std::vector<Index> find_elements(const Mesh& mesh, const std::string& mesh_name, const std::string& name,
                                 const std::string& user, const std::string& place, int lowest_dimension = 0,
                                 int highest_dimension = 3);

/// The shortest name by which a case can mean just this group. A number serves only where no name does.
std::string name_in_case(const Mesh& mesh, const Group& group);
/// The same for each group, in a time that follows their number and not its square.
std::vector<std::string> names_in_case(const Mesh& mesh);

}  // namespace wetout
