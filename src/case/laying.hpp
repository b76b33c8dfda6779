#pragma once
#include <algorithm>
#include <span>

#include "mesh/edge_path.hpp"
#include "src/case/case.hpp"

// The steps that lay a case on its whole mesh, on the rank that read it. All throw InputError.
namespace wetout {

inline constexpr int no_section = -1;

/// The mesh as it was read, with what has been laid on it so far.
struct Laying {
  const Case& input;
  Mesh mesh;
  std::vector<int> labels{};  ///< each element's section, or `no_section`
  std::vector<Section> sections{};
  std::vector<std::vector<const CasePly*>> sources{};  ///< of each section's plies

  int add_section(Section section, std::vector<const CasePly*> from = {});
  /// The elements that have a section.
  [[nodiscard]] std::vector<Index> carrying() const;
};

std::string in_words(Vec3 point);
/// Such as "element 12 at (0, 0.5, 0) m".
std::string describe_element(const Mesh& mesh, Index element);

/// Whether the name stands for all free edges or faces, as it does unless the mesh has such a group.
inline bool is_boundary(const Mesh& mesh, const std::string& name) {
  return name == "boundary" && !std::ranges::contains(mesh.groups, name, &Group::name);
}

/// Whether a point is in a case's box, or off it by no more than round-off in a mesh of that size.
inline bool is_in_box(const Box& box, Vec3 point, double mesh_size) {
  return box.distance(point) <= 1e-6 * mesh_size;
}
[[noreturn]] void fail_on_empty_box(const Selection& on, const std::string& what, const Box& mesh_bounds);

/// Refuses a point that is further from the mesh than one on the real part can be.
/// @param slack  what the element that it is nearest to allows
void check_on_mesh(const std::string& user, const std::string& place, Vec3 point, Vec3 nearest, double slack,
                   double mesh_size);

/// The preforms on an element, from the mesh outward.
using Layup = std::vector<const CasePreform*>;

/// Of the uppermost preform that has the key.
template <class T>
const CasePreform* last_with(const Layup& layup, std::optional<T> CasePreform::* key) {
  const auto found = std::find_if(layup.rbegin(), layup.rend(),
                                  [&](const CasePreform* preform) { return (preform->*key).has_value(); });
  return found == layup.rend() ? nullptr : *found;
}

/// No element will have fewer cells through its thickness.
int fewest_layers(const Case& input);

/// Gives shells and solids their sections.
void lay_preforms(Laying& laying);

/// Winds shells so that their normals point to their plies, and says how stacks meet that lie on
/// different sides.
/// @param layups  of each section so far
void lay_sides(Laying& laying, const std::vector<Layup>& layups);

/// A line of `points`, as runs of nodes from each to the next.
std::vector<std::vector<Index>> follow_points(const Laying& laying, std::span<const Index> hosts,
                                              const Selection& on, const std::string& user);

/// Gives lines their sections, and first adds those that the mesh lacks.
/// @return  each of the runners' `points`, with the node that it came to lie on
std::vector<std::pair<Vec3, Vec3>> lay_runners(Laying& laying);

/// The parts of the `hosts` that a selection's groups, box or points mean.
/// @param has_nodes  is set if one of the groups is of single nodes
std::vector<Mark> marks_of(const Laying& laying, std::span<const Index> hosts, const Selection& on,
                           const std::string& user, bool& has_nodes);

/// Fills the mold's element vectors, and refuses a direction that says nothing on some element.
/// @param mold  the laying's elements that carry resin
void list_directions(const Laying& laying, LabelledMesh& mold);

}  // namespace wetout
