#include "src/case/build_model.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mesh/element_geometry.hpp"
#include "mesh/grading.hpp"
#include "mesh/locality.hpp"
#include "src/case/cut_mold.hpp"
#include "src/case/laying.hpp"
#include "src/case/model_size.hpp"
#include "src/case/placing.hpp"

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

Vec3 thinnest_axis(const Box& box) {
  const Vec3 size = box.high - box.low;
  return std::ranges::min(std::array{Vec3{0, 0, 1}, Vec3{0, 1, 0}, Vec3{1, 0, 0}}, {},
                          [&](Vec3 axis) { return dot(axis, size); });
}

void share_from_root(const Communicator& comm, WholeMold& mold) {
  mold.sections.resize(comm.value_of(0, mold.sections.size()));
  for (Section& section : mold.sections) {
    comm.broadcast(section.plies);
    section.resolved = comm.value_of(0, section.resolved);
    section.lifted = comm.value_of(0, section.lifted);
    section.meeting = comm.value_of(0, section.meeting);
    section.channel = comm.value_of(0, section.channel);
  }
  comm.broadcast(mold.ports);
  mold.bounds = comm.value_of(0, mold.bounds);
  mold.nodes_to_come = comm.value_of(0, mold.nodes_to_come);
}

Model build_model(const Communicator& comm, const Case& input, WholeMold mold,
                  const std::function<Share(WholeMold&)>& cut) {
  check_model_size(comm, input, mold);
  share_from_root(comm, mold);
  Share share = cut(mold);
  Model model;
  model.subdomain = std::move(share.subdomain);
  model.sections = std::move(mold.sections);
  model.fabric_names = input.fabric_names;
  model.columns = extrude(comm, model.sections, model.subdomain);
  for (const int part : share.parts) {
    model.parts.resize(model.columns.nodes_in(Layer::all, count(model.parts)).end, part);
  }
  model.has_solids = comm.any(model.subdomain.mesh.dimension() == 3);
  model.process = input.process;
  if (model.process.opening == Vec3{}) model.process.opening = thinnest_axis(mold.bounds);
  model.run = input.run;
  model.solver = input.solver;
  place_ports(comm, input, mold, model);
  place_sensors(comm, input, mold, model);
  return model;
}

}  // namespace

std::string Unused::in_words() const {
  return fmt::format("Elements with no preform carry no resin: {}, the first at {}.", elements,
                     wetout::in_words(first));
}

Case load_case(const Communicator& comm, const std::filesystem::path& path,
               const std::vector<std::string>& overrides) {
  const auto read_on_root = [&](const std::filesystem::path& file) {
    std::string text;
    comm.fail_together([&] { text = comm.is_root() ? read_text_file(file) : ""; });
    comm.broadcast(text);
    return text;
  };
  Case input = parse_case(read_on_root(path), path, overrides, read_on_root);
  check_shape_size(input, comm.size());
  return input;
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
  mold.nodes_to_come = count(mold.mesh.mesh.points) * growth(mold, input.mesh.refine, true);
  return mold;
}

Model distribute_model(const Communicator& comm, const Case& input, WholeMold mold,
                       std::vector<double> shares) {
  shares.resize(comm.size(), 1);
  return build_model(comm, input, std::move(mold),
                     [&](WholeMold& whole) { return cut_for_ranks(comm, input, whole, shares); });
}

Model model_in_parts(const Case& input, WholeMold mold, int parts) {
  Model model = build_model(Communicator(MPI_COMM_SELF), input, std::move(mold),
                            [&](WholeMold& whole) { return cut_on_one_rank(input, whole, parts); });
  model.solver = {.product = input.solver.product};
  return model;
}

}  // namespace wetout
