#include "src/optimize/gate_mold.hpp"

#include <cmath>

#include "mesh/disjoint_sets.hpp"
#include "mesh/nearest.hpp"
#include "src/case/build_model.hpp"
#include "src/case/laying.hpp"

namespace wetout::optimize {
namespace {

/// Gates are tried on nodes, so a coarser mesh is refined for the search.
constexpr double fewest_nodes = 5000;

/// The allowed groups stand in for the only gate, which labels their nodes.
/// @param vents  gets the nodes of those that are kept
Model bare_model(const Case& input, const Mesh& mesh, const Request& request, std::vector<Vec3>& vents) {
  Case bare = input;
  Selection on{request.groups, {}, {}, {}, 0, "--on", ""};
  if (on.groups.empty() && mesh.dimension() == 3) on.groups = {"boundary"};
  if (on.groups.empty()) on.box = mesh.bounds();
  bare.ports = {{on, Layer::all, on.place}};
  bare.process.gates = {{input.process.gates.front().name, bare.process.air_pressure}};
  bare.process.vents.clear();
  bare.sensors.clear();
  bare.solver = {};
  WholeMold mold = lay_case_on_mesh(bare, mesh);
  mold.ports.front().has_nodes = false;  // single nodes then need no radius
  const double growth = std::pow(2, mold.mesh.mesh.dimension());
  for (; mold.nodes_to_come < fewest_nodes; ++bare.mesh.refine) {
    mold.nodes_to_come *= growth;
    mold.elements_to_come *= growth;
  }
  if (request.keeps_vents) {
    Case fine = input;
    fine.mesh.refine = bare.mesh.refine;
    const Subdomain given = whole_model(fine, mesh).subdomain;
    for (Index node = 0; node < given.owned(); ++node) {
      if (given.node_labels[node] >= count(input.process.gates)) vents.push_back(given.mesh.points[node]);
    }
  }
  return distribute_model(Communicator(MPI_COMM_SELF), bare, std::move(mold));
}

}  // namespace

Model whole_model(const Case& input, const Mesh& mesh) {
  return distribute_model(Communicator(MPI_COMM_SELF), input, lay_case_on_mesh(input, mesh));
}

GateMold::GateMold(const Case& input, const Mesh& mesh, const Request& request, Executor& exec)
    : model(bare_model(input, mesh, request, vents)),
      network(assemble_network(Communicator(MPI_COMM_SELF), exec, model)),
      matrix(to_csr(network.conductance)),
      pores(network.pores.download()),
      layer(input.ports.front().layer),
      radius(request.radius) {
  DisjointSets regions(nodes());
  for (Index node = 0; node < nodes(); ++node) {
    for (Index at = matrix.starts[node]; at < matrix.starts[node + 1]; ++at)
      regions.join(node, matrix.columns[at]);
    if (model.subdomain.node_labels[node] != no_port && model.columns.foot(node) == node)
      allowed.push_back(node);
  }
  for (Index node = 0; node < nodes(); ++node) {
    if (regions.lowest(node) == regions.lowest(0)) continue;
    throw InputError(input.mesh.place,
                     "no resin can get from " + in_words(point(0)) + " to " + in_words(point(node)) +
                         ", and gates can be placed in only one cavity at a time.\n  Join the "
                         "parts (see wetout check), or give a preform to only one.");
  }
  if (vents.empty()) return;
  const PointSearch search(vents);
  std::erase_if(allowed, [&](Index node) {
    return norm(vents[search.nearest(point(node))] - point(node)) <= 2 * radius;
  });
  if (allowed.empty())
    throw InputError("--on",
                     "every place that it allows is on a vent. Allow others, or leave out --keep-vents.");
}

double GateMold::spread_of(Index node) const {
  double sum = 0;
  for (Index at = matrix.starts[node]; at < matrix.starts[node + 1]; ++at) {
    if (model.columns.foot(matrix.columns[at]) != model.columns.foot(node)) sum -= matrix.values[at];
  }
  return sum;
}

}  // namespace wetout::optimize
