#include "src/case/laying.hpp"

#include <fmt/format.h>

#include "mesh/boundary.hpp"
#include "mesh/element_geometry.hpp"
#include "mesh/locate.hpp"
#include "mesh/problems.hpp"
#include "src/case/groups.hpp"

namespace wetout {

int Laying::add_section(Section section, std::vector<const CasePly*> from) {
  sections.push_back(std::move(section));
  sources.push_back(std::move(from));
  return count(sections) - 1;
}

std::vector<Index> Laying::carrying() const {
  std::vector<Index> elements;
  elements.reserve(labels.size());
  for (Index e = 0; e < count(labels); ++e) {
    if (labels[e] != no_section) elements.push_back(e);
  }
  return elements;
}

std::string describe_element(const Mesh& mesh, Index element) {
  const Id id = mesh.elements.ids[element];
  return fmt::format("{} at {}", id == implied ? "the side" : fmt::format("element {}", id),
                     in_words(ElementGeometry(mesh, element).centre()));
}

std::string in_words(Vec3 point) { return point_in_words(point, "m"); }

void fail_on_empty_box(const Selection& on, const std::string& what, const Box& mesh_bounds) {
  throw InputError(
      on.place,
      fmt::format("there is no {} there. The mesh runs from {} to {}.\n  Plain numbers are metres, whatever "
                  "the mesh's unit; or write \"120 40 6 mm\".",
                  what, in_words(mesh_bounds.low), in_words(mesh_bounds.high)));
}

void check_on_mesh(const std::string& user, const std::string& place, Vec3 point, Vec3 nearest, double slack,
                   double mesh_size) {
  if (norm(point - nearest) <= std::min(slack, 0.05 * mesh_size)) return;
  throw InputError(place,
                   fmt::format("{} at {} is {:.3g} m off the mesh, whose nearest point is {}.\n  Plain "
                               "numbers are metres, whatever the mesh's unit; or write \"120 40 6 mm\".",
                               user, in_words(point), norm(point - nearest), in_words(nearest)));
}

std::vector<std::vector<Index>> follow_points(const Laying& laying, std::span<const Index> hosts,
                                              const Selection& on, const std::string& user) {
  const Mesh& mesh = laying.mesh;
  std::vector<std::uint8_t> is_host(mesh.elements.size());
  for (const Index e : hosts) is_host[e] = 1;
  const NodeElements around(mesh, hosts);
  const double size = mesh.bounds().diagonal();

  std::vector<std::vector<Index>> legs;
  Index last = -1;
  for (const Vec3 point : on.points) {
    const Location found = locate(mesh, point, [&](Index e) { return is_host[e] != 0; });
    // Points from a sketch are rough, and the line moves to the nearest edges anyway.
    check_on_mesh("a point of " + user, on.place, point, found.point, Box::far, size);
    const Index node = mesh.elements.nodes(found.element)[found.nearest_corner()];
    if (last >= 0 && legs.emplace_back(follow_edges(mesh, around, last, node)).empty()) {
      throw InputError(on.place,
                       fmt::format("no edges of the mesh lead {} from {} to {}. Those parts are not joined.",
                                   user, in_words(mesh.points[last]), in_words(mesh.points[node])));
    }
    last = node;
  }
  if (std::ranges::all_of(legs, [](const std::vector<Index>& leg) { return leg.size() == 1; })) {
    throw InputError(
        on.place,
        fmt::format("all the points of {} are nearest to one node. Make it longer than an element.", user));
  }
  return legs;
}

std::vector<Mark> marks_of(const Laying& laying, std::span<const Index> hosts, const Selection& on,
                           const std::string& user, bool& has_nodes) {
  const Mesh& mesh = laying.mesh;
  std::vector<Mark> marks;
  const auto add = [&](const std::vector<Mark>& more) { marks.append_range(more); };
  for (const std::string& name : on.groups) {
    if (is_boundary(mesh, name)) {
      std::vector<Index> preformed;  // a gap that is a sheet has no boundary of its own
      std::ranges::copy_if(hosts, std::back_inserter(preformed), [&](Index e) {
        return laying.labels[e] == no_section || !laying.sources[laying.labels[e]].empty();
      });
      add(free_sides(mesh, preformed));
      continue;
    }
    std::vector<Index> elements = find_elements(mesh, laying.input.mesh.name, name, user, on.place);
    const auto has_extent = [&](Index e) { return mesh.elements.dimension(e) > 0; };
    const std::span points(std::partition(elements.begin(), elements.end(), has_extent), elements.end());
    if (points.size() < elements.size())
      add(marks_under(mesh, hosts, std::span(elements).first(elements.size() - points.size())));
    if (!points.empty()) add(marks_spanned(mesh, hosts, mesh.nodes_used_by(points)));
    has_nodes = has_nodes || !points.empty();
  }
  if (on.box) {
    const double size = mesh.bounds().diagonal();
    std::vector<std::uint8_t> inside(mesh.points.size());
    for (Index node = 0; node < count(inside); ++node)
      inside[node] = is_in_box(*on.box, mesh.points[node], size) ? 1 : 0;
    add(marks_spanned(mesh, hosts, inside));
  }
  if (!on.points.empty()) {
    const NodeElements around(mesh, hosts);
    for (const std::vector<Index>& leg : follow_points(laying, hosts, on, user)) {
      for (std::size_t k = 1; k < leg.size(); ++k)
        marks.push_back(mark_edge(mesh, around, leg[k - 1], leg[k]));
    }
  }
  return marks;
}

}  // namespace wetout
