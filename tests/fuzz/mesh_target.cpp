#include <algorithm>
#include <cmath>

#include "mesh/formats/read_mesh.hpp"
#include "mesh/problems.hpp"
#include "require.hpp"
#include "src/case/groups.hpp"
#include "targets.hpp"

namespace wetout::fuzz {

void read_any_mesh(const std::filesystem::path& path) {
  const Mesh mesh = read_mesh(path);
  require(mesh.node_ids.size() == mesh.points.size(), "each node has a number");
  for (const Vec3 point : mesh.points) require(std::isfinite(norm(point)), "coordinates are finite");
  std::vector<Id> ids = mesh.node_ids;
  std::ranges::sort(ids);
  require(std::ranges::adjacent_find(ids) == ids.end(), "no two nodes have one number");
  for (Index e = 0; e < mesh.elements.size(); ++e) {
    require(count(mesh.elements.nodes(e)) == traits(mesh.elements.kinds[e]).corners, "corners fit the kind");
    for (const Index node : mesh.elements.nodes(e))
      require(node >= 0 && node < count(mesh.points), "corners are nodes");
  }
  for (const Group& group : mesh.groups) {
    require(!group.elements.empty(), "no group is empty");
    for (const Index e : group.elements)
      require(mesh.elements.dimension(e) == group.dimension, "a group is of one dimension");
    std::vector<Index> members = group.elements;
    std::ranges::sort(members);
    require(std::ranges::adjacent_find(members) == members.end(), "a group lists an element once");
  }
  for (const Problem& problem : find_problems(mesh))
    require(std::isfinite(norm(problem.at)), "a problem has a place");
  require(names_in_case(mesh).size() == mesh.groups.size(), "each group has a name");
}

}  // namespace wetout::fuzz
