#include <fmt/format.h>

#include <algorithm>

#include "mesh/element_geometry.hpp"
#include "src/case/build_model.hpp"
#include "src/case/groups.hpp"
#include "src/case/laying.hpp"

namespace wetout {
namespace {

/// Plies that differ by more than this in the plane fill one ahead of the other.
constexpr double resolving_ratio = 10;
/// The slower plies of a resolved stack share about this many cells, unless they say otherwise.
constexpr double usual_cells = 4;
constexpr int most_added_preforms = 1000;

void check_keys_suit(const CasePreform& preform, bool on_shells, bool on_solids) {
  const auto refuse_if = [](bool wrong, const std::string& place, const char* message) {
    if (wrong) throw InputError(place, message);
  };
  if (on_solids && preform.not_for_solids) throw InputError(*preform.not_for_solids);
  const CasePly& ply = preform.plies.front();
  refuse_if(on_shells && ply.thickness_place.empty(), preform.place,
            "this preform is on shells, so it needs \"thickness\", such as \"3 mm\".");
  refuse_if(!on_shells && !ply.thickness_place.empty() && !ply.from_library, ply.thickness_place,
            "this preform is on solids, whose thickness the mesh gives. Remove \"thickness\".");
  refuse_if(!on_solids && !preform.normal_place.empty(), preform.normal_place,
            "this preform is on shells, whose normal the mesh gives. Remove \"normal\".");
  refuse_if(on_solids && ply.is_core, preform.place,
            "this preform is on solids, and a perforated core is a ply of a shell. Give K1, K2 and K3 in its "
            "place.");
  refuse_if(on_solids && ply.permeabilities == 2, preform.place,
            "this preform is on solids, so its permeability is one value or three: K1, K2 and K3.");
  refuse_if(
      on_solids && ply.fabric.permeability[2] != ply.fabric.permeability[1] && preform.normal_place.empty(),
      preform.place,
      "this preform's K3 differs from K2, so it needs \"normal\": the direction of K3, such as [0, 0, 1], or "
      "the group of faces that it is normal to.");
}

std::vector<Index> elements_under(const Laying& laying, const Selection& on) {
  const Mesh& mesh = laying.mesh;
  std::vector<Index> elements;
  for (const std::string& name : on.groups) {
    std::vector<Index> members =
        find_elements(mesh, laying.input.mesh.name, name, "this preform", on.place, 2);
    std::erase_if(members, [&](Index e) { return mesh.elements.dimension(e) < 2; });
    if (members.empty()) {
      throw InputError(
          on.place,
          fmt::format("\"{}\" is a group of points or lines. A preform needs shells or solids.", name));
    }
    elements.append_range(members);
  }
  if (!on.groups.empty()) return elements;

  const int top = mesh.dimension();
  const Box bounds = on.box || on.at ? mesh.bounds() : Box{};
  for (Index e = 0; e < mesh.elements.size(); ++e) {
    if (mesh.elements.dimension(e) != top) continue;
    if (on.box && !is_in_box(*on.box, ElementGeometry(mesh, e).centre(), bounds.diagonal())) continue;
    if (on.at && norm(ElementGeometry(mesh, e).centre() - *on.at) > on.radius) continue;
    elements.push_back(e);
  }
  if (elements.empty()) fail_on_empty_box(on, "element's centre", bounds);
  return elements;
}

/// Labels the elements with the numbers of the layups that it returns, of which some may be on none.
std::vector<Layup> assign_layups(Laying& laying) {
  std::vector<Layup> layups;
  for (const CasePreform& preform : laying.input.preforms) {
    const int first_new = count(layups);
    std::vector<int> covered_by(first_new + 1, no_section);  // for each layup so far, after one for none
    std::array<bool, 4> dimensions{};
    for (const Index e : elements_under(laying, preform.on)) {
      dimensions[laying.mesh.elements.dimension(e)] = true;
      if (laying.labels[e] >= first_new) continue;  // it is in two of the preform's groups
      const int below = preform.adds ? laying.labels[e] : no_section;
      if (covered_by[below + 1] == no_section) {
        covered_by[below + 1] = count(layups);
        layups.push_back(below == no_section ? Layup{} : layups[below]);
        layups.back().push_back(&preform);
        if (count(layups.back()) > most_added_preforms) {
          throw InputError(preform.place,
                           fmt::format("at most {} preforms may lie on each other. Merge like plies.",
                                       most_added_preforms));
        }
      }
      laying.labels[e] = covered_by[below + 1];
    }
    check_keys_suit(preform, dimensions[2], dimensions[3]);
  }
  return layups;
}

void check_covered(const Laying& laying) {
  const Mesh& mesh = laying.mesh;
  const int top = mesh.dimension();
  Index first = -1;
  Index bare = 0;
  for (Index e = mesh.elements.size() - 1; e >= 0; --e) {
    if (laying.labels[e] != no_section || mesh.elements.dimension(e) != top) continue;
    first = e;
    ++bare;
  }
  if (bare == 0) return;
  const auto group = std::ranges::find_if(
      mesh.groups, [&](const Group& g) { return std::ranges::contains(g.elements, first); });
  throw BareElements(
      laying.input.preforms.front().place,
      fmt::format("no preform covers {} of {}{}.\n  Add a preform{}, or put one with no \"on\" first.",
                  describe_element(mesh, first), laying.input.mesh.name,
                  bare > 1 ? fmt::format(", nor {} more", bare - 1) : "",
                  group == mesh.groups.end() ? "" : " on \"" + name_in_case(mesh, *group) + "\""),
      {bare, ElementGeometry(mesh, first).centre()});
}

bool differ_in_plane(const std::vector<Fabric>& plies) {
  return std::ranges::any_of(std::array{true, false}, [&](bool larger) {
    const auto in_plane = [larger](const Fabric& ply) {
      const auto [low, high] = std::minmax(ply.permeability[0], ply.permeability[1]);
      return larger ? high : low;
    };
    const auto [slowest, fastest] = std::ranges::minmax(plies, {}, in_plane);
    return in_plane(fastest) > resolving_ratio * (1 + 1e-9) * in_plane(slowest);
  });
}

/// A core or a flow mesh needs only one.
void choose_cells(Section& section, const std::vector<const CasePly*>& sources) {
  double slowest = Box::far;
  for (const CasePly* ply : sources)
    slowest = ply->is_core ? slowest : std::min(slowest, ply->fabric.permeability[2]);
  const auto is_slow = [&](const CasePly& ply) {
    return !ply.is_core && ply.fabric.permeability[2] <= resolving_ratio * slowest;
  };
  double slow_thickness = 0;
  for (const CasePly* ply : sources) slow_thickness += is_slow(*ply) ? ply->fabric.thickness : 0;
  for (int k = 0; k < count(sources); ++k) {
    if (sources[k]->has_cells || !is_slow(*sources[k])) continue;
    section.plies[k].cells =
        std::max(1, static_cast<int>(std::lround(usual_cells * section.plies[k].thickness / slow_thickness)));
  }
}

int add_section(Laying& laying, const Layup& layup) {
  Section section;
  std::vector<const CasePly*> sources;
  for (const CasePreform* preform : layup) {
    for (const CasePly& ply : preform->plies) {
      sources.push_back(&ply);
      section.plies.push_back(ply.fabric);
    }
  }
  const std::string& place = layup.back()->place;
  if (std::ranges::all_of(sources, &CasePly::is_core)) {
    throw InputError(
        place,
        "a perforated core passes no resin in its plane. Give it a ply of fabric on at least one side.");
  }
  const CasePreform* deciding = last_with(layup, &CasePreform::resolve);
  section.lifted = section.resolved =
      deciding != nullptr ? deciding->resolve == true : differ_in_plane(section.plies);
  if (section.resolved) choose_cells(section, sources);
  for (const CasePly* ply : sources) {
    if (!section.resolved || ply->permeabilities != 2) continue;
    throw InputError(ply->place,
                     "this ply is in a stack that is resolved through its thickness, so its permeability is "
                     "one value or three: K1, K2 and K3.");
  }
  if (section.levels() > most_levels) {
    throw InputError(place, fmt::format("this stack has {} cells through its thickness, and the limit is {}. "
                                        "Merge like plies, or average them.",
                                        section.levels() - 1, most_levels - 1));
  }
  return laying.add_section(std::move(section), std::move(sources));
}

}  // namespace

int fewest_layers(const Case& input) {
  // More plies on a preform cannot make its stack thinner, nor make them more alike.
  int fewest = most_levels - 1;
  bool may_lie_alone = true;
  for (const CasePreform& preform : input.preforms) {
    std::vector<Fabric> plies;
    for (const CasePly& ply : preform.plies) plies.push_back(ply.fabric);
    const Section alone{.plies = plies, .resolved = preform.resolve.value_or(differ_in_plane(plies))};
    if (may_lie_alone || !preform.adds || preform.resolve == false)
      fewest = std::min(fewest, std::max(1, alone.levels() - 1));
    if (preform.on.groups.empty() && !preform.on.box && !preform.on.at) may_lie_alone = false;
  }
  return fewest;
}

void lay_preforms(Laying& laying) {
  const Case& input = laying.input;
  laying.labels.assign(laying.mesh.elements.size(), no_section);
  if (input.preforms.empty()) return;
  if (laying.mesh.dimension() < 2) {
    throw InputError(input.preforms.front().place,
                     input.mesh.name +
                         " has no shells or solids for this preform. Mesh its surfaces or volumes; with "
                         "physical groups, Gmsh saves only the elements that are in one.");
  }
  for (const CasePreform& preform : input.preforms) {
    for (const CasePly& ply : preform.plies) {
      if (ply.compaction_place.empty() || laying.mesh.dimension() < 3) continue;
      throw InputError(ply.compaction_place,
                       "only plies on shells can swell, and this mesh has solids. Mesh the part as shells "
                       "with \"plies\", or remove \"compaction\".");
    }
  }
  const std::vector<Layup> all = assign_layups(laying);
  check_covered(laying);

  std::vector<Layup> used;  // one for each section
  std::vector<int> section_of(all.size(), no_section);
  for (int& label : laying.labels) {
    if (label == no_section) continue;
    if (section_of[label] == no_section)
      section_of[label] = add_section(laying, used.emplace_back(all[label]));
    label = section_of[label];
  }
  lay_sides(laying, used);
}

}  // namespace wetout
