#include "src/case/groups.hpp"

#include <fmt/format.h>

#include "mesh/input_error.hpp"
#include "src/case/spelling.hpp"

namespace wetout {
namespace {

std::string with_dimension(const Group& group, const std::string& name) {
  constexpr std::array<std::string_view, 4> dimensions{"point", "line", "surface", "volume"};
  return fmt::format("{}:{}", dimensions[group.dimension], name);
}

template <class NameOf>
std::vector<const Group*> groups_called(const Mesh& mesh, const std::string& name, NameOf name_of) {
  std::vector<const Group*> found;
  for (const Group& group : mesh.groups) {
    if (name == name_of(group) || name == with_dimension(group, name_of(group))) found.push_back(&group);
  }
  return found;
}

}  // namespace

const Group& find_group(const Mesh& mesh, const std::string& mesh_name, const std::string& name,
                        const std::string& user, const std::string& place) {
  const auto number_of = [](const Group& group) { return std::to_string(group.number); };
  std::vector<const Group*> found =
      groups_called(mesh, name, [](const Group& group) { return group.label(); });
  if (found.empty()) found = groups_called(mesh, name, number_of);
  if (found.size() == 1) return *found.front();

  std::vector<std::string> choices;
  if (found.size() > 1) {
    for (const Group* group : found) choices.push_back('"' + with_dimension(*group, number_of(*group)) + '"');
    throw InputError(
        place, fmt::format("{} is on \"{}\", and {} has {} groups called that.\n  Say which: {}.", user, name,
                           mesh_name, found.size(), list_of(choices)));
  }
  for (const Group& group : mesh.groups) choices.push_back(group.label());
  throw InputError(
      place, fmt::format("{} is on \"{}\", which {} does not have.\n  {}", user, name, mesh_name,
                         choices.empty()
                             ? "It has no groups. Define physical groups in Gmsh; in format "
                               "2.2, also switch \"Save all elements\" off."
                             : "Its groups are: " + list_of(choices) + "." + did_you_mean(name, choices)));
}

}  // namespace wetout
