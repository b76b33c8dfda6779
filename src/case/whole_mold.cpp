#include "src/case/whole_mold.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "mesh/element_geometry.hpp"
#include "mesh/grading.hpp"
#include "mesh/locality.hpp"
#include "src/case/laying.hpp"

namespace wetout {
namespace {

std::vector<Mark> mark_ports(const Laying& laying, std::span<const Index> carrying,
                             const std::vector<std::pair<Vec3, Vec3>>& snapped,
                             std::vector<PortOnMesh>& ports) {
  std::vector<Mark> marks;
  for (int p = 0; p < count(laying.input.ports); ++p) {
    const Selection& on = laying.input.ports[p].on;
    PortOnMesh& port = ports.emplace_back(PortOnMesh{false, on.at.value_or(Vec3{})});
    for (const auto& [given, node] : snapped) {
      if (on.at && norm(*on.at - given) <= std::max(on.radius, 1e-6)) port.at = node;
    }
    if (on.at || (on.box && on.radius == 0)) continue;  // these wait for the refined mesh
    for (Mark mark : marks_of(laying, carrying, on, laying.input.port_title(p), port.has_nodes)) {
      mark.label = p;
      marks.push_back(mark);
    }
  }
  return marks;
}

Unused find_unused(const Laying& laying, std::span<const Index> carrying) {
  const Mesh& mesh = laying.mesh;
  const std::vector<std::uint8_t> carries = mesh.nodes_used_by(carrying);
  Unused unused;
  for (Index e = 0; e < mesh.elements.size(); ++e) {
    if (laying.labels[e] != no_section || mesh.elements.dimension(e) < 2) continue;
    if (std::ranges::all_of(mesh.elements.nodes(e), [&](Index node) { return carries[node] != 0; })) continue;
    if (unused.elements++ == 0) unused.first = ElementGeometry(mesh, e).centre();
  }
  return unused;
}

/// A stack with no side is only drawn along these, and must not bend those that have one.
std::vector<Vec3> lift_stacks(const LabelledMesh& mold, const std::vector<Section>& sections) {
  if (std::ranges::none_of(sections, &Section::resolved)) return {};
  std::vector<float> weights;
  for (const Section& section : sections)
    weights.push_back(section.lifted ? 1 : section.resolved ? 1e-6F : 0);
  return lifting_vectors(mold.mesh, select(weights, mold.element_labels));
}

void foresee_size(WholeMold& mold, int refinements) {
  const Mesh& mesh = mold.mesh.mesh;
  std::vector<std::array<double, 4>> elements(mold.sections.size());  // of each dimension
  for (Index e = 0; e < mesh.elements.size(); ++e)
    ++elements[mold.mesh.element_labels[e]][mesh.elements.dimension(e)];
  double on_all_levels = 0;
  for (int s = 0; s < count(elements); ++s) {
    const int levels = mold.sections[s].levels();
    for (const int dimension : {1, 2, 3}) {
      const double refined = std::ldexp(elements[s][dimension], dimension * refinements);
      mold.elements_to_come += refined * std::max(1, levels - 1);
      on_all_levels += refined * std::max(1, levels);
    }
  }
  mold.nodes_to_come = count(mesh.points) * (on_all_levels / std::max(1, mesh.elements.size()));
}

}  // namespace

std::string Unused::in_words() const {
  return fmt::format("Elements with no preform carry no resin: {}, the first at {}.", elements,
                     wetout::in_words(first));
}

WholeMold lay_case_on_mesh(const Case& input, Mesh mesh) {
  Laying laying{input, std::move(mesh)};
  lay_preforms(laying);
  const std::vector<std::pair<Vec3, Vec3>> snapped = lay_runners(laying);
  const std::vector<Index> carrying = laying.carrying();

  WholeMold mold;
  mold.mesh.marks = mark_ports(laying, carrying, snapped, mold.ports);
  mold.unused = find_unused(laying, carrying);
  Reordered ordered = order_for_locality(laying.mesh, carrying);
  mold.mesh.mesh = std::move(ordered.mesh);
  mold.mesh.element_labels = select(laying.labels, ordered.old_element);
  mold.mesh.node_labels.assign(ordered.old_node.size(), no_port);
  list_directions(laying, mold.mesh);

  std::vector<Index>& new_element = laying.labels;
#pragma omp parallel for
  for (Index e = 0; e < count(ordered.old_element); ++e) new_element[ordered.old_element[e]] = e;
  for (Mark& mark : mold.mesh.marks) mark.element = new_element[mark.element];
  mold.sections = std::move(laying.sections);
  mold.mesh.node_vectors = lift_stacks(mold.mesh, mold.sections);
  // A well holds the nodes round it, and in a large element those may be beyond an edge or a race-track.
  for (int p = 0; p < count(input.ports); ++p) {
    const Selection& on = input.ports[p].on;
    if (on.at && on.radius > 0)
      grade_towards(mold.mesh, mold.ports[p].at, std::ldexp(on.radius, input.mesh.refine));
  }
  for (const Vec3 point : mold.mesh.mesh.points) mold.bounds.include(point);
  foresee_size(mold, input.mesh.refine);
  return mold;
}

}  // namespace wetout
