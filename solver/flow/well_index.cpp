#include "solver/flow/well_index.hpp"

#include <algorithm>

#include "mesh/boundary.hpp"
#include "mesh/element_geometry.hpp"
#include "solver/parallel/host_halo.hpp"

namespace wetout {
namespace {

constexpr int no_well = -1;

struct NodeInWell {
  Vec3 foot;
  int well = no_well;
  bool is_free = true;
  double pores = 0;
};

std::vector<NodeInWell> describe_nodes(const Model& model) {
  const Subdomain& subdomain = model.subdomain;
  std::vector<NodeInWell> nodes(subdomain.mesh.points.size());
#pragma omp parallel for
  for (Index node = 0; node < count(nodes); ++node) {
    const int port = subdomain.node_labels[node];
    nodes[node] = {subdomain.mesh.points[model.columns.foot(node)], no_well, port == no_port};
    const Index foot = model.columns.foot(node);
    for (int w = 0; w < count(model.wells); ++w) {
      const Well& well = model.wells[w];
      const auto [begin, end] = model.columns.nodes_in(well.layer, foot);
      const bool may_be_its = well.port == no_port ? node >= begin && node < end : well.port == port;
      if (!may_be_its || !well.holds(nodes[node].foot)) continue;
      nodes[node].well = w;
      nodes[node].is_free = false;
    }
  }
  return nodes;
}

/// The exact flow out through one side of an element, by the midpoint rule, for a unit of permeability.
double flow_through(const Well& well, const ElementGeometry& element, const std::vector<int>& side) {
  constexpr int parts = 12;
  const auto corner = [&](std::size_t k) { return element.corners()[side[std::min(k, side.size() - 1)]]; };
  const Vec3 outward = (corner(0) + corner(side.size() / 2)) / 2 - element.centre();
  double flow = 0;
  for (int i = 0; i < parts; ++i) {
    const double s = (i + 0.5) / parts;
    const Vec3 from = (1 - s) * corner(0) + s * corner(1);
    if (side.size() == 2) {
      const Vec3 along = corner(1) - corner(0);
      flow +=
          norm(along) / parts * dot(well.flux_at(from), normalized(projected(outward, normalized(along))));
      continue;
    }
    const Vec3 to = (1 - s) * corner(3) + s * corner(2);
    for (int j = 0; j < parts; ++j) {
      const double t = (j + 0.5) / parts;
      const Vec3 area = cross((1 - t) * (corner(1) - corner(0)) + t * (corner(2) - corner(3)), to - from);
      flow += std::copysign(1.0 / parts / parts, dot(area, outward)) *
              dot(well.flux_at((1 - t) * from + t * to), area);
    }
  }
  return flow;
}

/// What a side next to a ball adds to its flow. The two elements of an inner side cancel. The mold's face
/// turns back what flows towards it, which counts in full if the ball is buried, and not at all if it is cut
/// in half.
double flow_turned_back(const Well& well, const ElementGeometry& element, const std::vector<int>& side) {
  const auto& [k1, k2, k3, along, normal] = well.permeability;
  const double mean = std::cbrt(k1 * k2 * k3);
  const Tensor stretch{std::sqrt(mean / k1), std::sqrt(mean / k2), std::sqrt(mean / k3), along, normal};
  const auto isotropic = [&](Vec3 point) { return stretch.times(well.arm(point)); };
  Vec3 a;  // the side's middle, so that both its elements cut it alike
  for (const int corner : side) a += isotropic(element.corners()[corner]) / count(side);
  double flow = 0;
  for (int k = 0; k < count(side); ++k) {
    const Vec3 b = isotropic(element.corners()[side[k]]);
    const Vec3 c = isotropic(element.corners()[side[(k + 1) % count(side)]]);
    const Vec3 area = cross(b - a, c - a);
    if (norm(area) == 0) continue;
    const double depth = std::abs(dot(a, area)) / norm(area);
    const double solid_angle =
        2 * std::atan2(dot(a, area), norm(a) * norm(b) * norm(c) + dot(a, b) * norm(c) + dot(b, c) * norm(a) +
                                         dot(c, a) * norm(b));
    flow += std::copysign(depth / (depth + well.radius), dot(area, a - isotropic(element.centre()))) *
            solid_angle;
  }
  return mean * flow;
}

/// What multiplies `flow_through` in this element: a solid's mean permeability, or that of a shell's held
/// part times its thickness.
double strength(const Model& model, const Well& well, Index e) {
  const Section& section = model.section_of(e);
  const ElementGeometry element(model.subdomain.mesh, e);
  if (traits(element.kind()).dimension == 3) {
    const auto [k1, k2, k3] = section.plies.front().permeability_at(model.subdomain, e);
    return well.dimension == 2 ? std::sqrt(k1 * k2) : std::cbrt(k1 * k2 * k3);
  }
  const Tensor sheet = sheet_conductance(section, slab_of(section, well.layer), model.subdomain, e,
                                         normalized(element.area_vector()));
  return std::sqrt(sheet.first * sheet.second);
}

/// For each small well, the exact flow out of the elements that touch its nodes.
std::vector<double> exact_flows(const Model& model, const std::vector<NodeInWell>& nodes) {
  const Mesh& mesh = model.subdomain.mesh;
  std::vector<double> flows(model.wells.size());
  for (Index e = 0; e < mesh.elements.size(); ++e) {
    const std::span<const Index> feet = mesh.elements.nodes(e);
    const auto well_at = [&](int corner) {
      return std::max(nodes[feet[corner]].well,
                      nodes[model.columns.nodes_in(Layer::top, feet[corner]).begin].well);
    };
    int w = no_well;
    for (int corner = 0; corner < count(feet); ++corner) w = std::max(w, well_at(corner));
    if (w == no_well || !model.wells[w].is_small()) continue;
    const ElementGeometry element(mesh, e);
    for (const std::vector<int>& side : sides_of(element.kind())) {
      const bool is_far = std::ranges::none_of(side, [&](int corner) { return well_at(corner) == w; });
      if (!is_far && model.wells[w].dimension == 3 && side.size() > 2)
        flows[w] += flow_turned_back(model.wells[w], element, side);
      if (!is_far || feet[side.front()] == feet[side[side.size() / 2]]) continue;
      flows[w] += strength(model, model.wells[w], e) * flow_through(model.wells[w], element, side);
    }
  }
  return flows;
}

/// An edge from a well's node to a free one.
struct Spoke {
  Index held, free;
  float* conductance;
};

std::vector<Spoke> find_spokes(const std::vector<NodeInWell>& nodes, std::span<EdgeList> lists) {
  std::vector<Spoke> spokes;
  for (EdgeList& list : lists) {
    for (auto& [a, b, conductance] : list.inner) {
      if (nodes[a].well != no_well && nodes[b].is_free) spokes.push_back({a, b, &conductance});
      if (nodes[b].well != no_well && nodes[a].is_free) spokes.push_back({b, a, &conductance});
    }
  }
  return spokes;
}

/// A solid's negative edges lean on its positive ones. Once those to a well are weakened, they would leave
/// the matrix indefinite.
void drop_negative_edges_round_wells(const Model& model, const HostHalo& halo,
                                     const std::vector<NodeInWell>& nodes, std::span<EdgeList> lists) {
  if (!model.has_solids) return;
  std::vector<std::uint8_t> is_near(nodes.size());
  for (const Spoke& spoke : find_spokes(nodes, lists)) is_near[spoke.held] = is_near[spoke.free] = 1;
  halo.forward(is_near);
  for (EdgeList& list : lists) {
    for (auto& [a, b, conductance] : list.inner) {
      if (is_near[a] != 0 && is_near[b] != 0) conductance = std::max(conductance, 0.0F);
    }
  }
}

}  // namespace

void apply_well_indices(const Communicator& comm, const Model& model, const IndexMap& nodes,
                        std::span<EdgeList> edges, std::vector<double>& pores) {
  if (model.wells.empty()) return;
  std::vector<NodeInWell> known = describe_nodes(model);
  std::vector<double> exact = exact_flows(model, known);
  known.resize(nodes.size());
  for (Index node = 0; node < nodes.owned(); ++node) known[node].pores = pores[node];
  const HostHalo halo(comm, nodes);
  halo.forward(known);
  drop_negative_edges_round_wells(model, halo, known, edges);

  const std::vector<Spoke> spokes = find_spokes(known, edges);
  std::vector<double> found(exact.size());
  std::vector<double> leaving(nodes.size());  // the sum of each held node's spokes in the plane
  for (const auto& [held, free, conductance] : spokes) {
    const Well& well = model.wells[known[held].well];
    if (known[held].foot == known[free].foot) {  // down a column, resin enters only under the well itself
      *conductance *= static_cast<float>(
          std::min(1.0, std::pow(well.radius / std::max(well.reach, 0.4 * well.element_size), 2)));
      continue;
    }
    // A node just beyond the rim has a factor of up to 100. On a negative edge, as tetrahedra have, that
    // would leave the matrix indefinite.
    const double factor = well.edge_factor(known[held].foot, known[free].foot);
    *conductance *= static_cast<float>(*conductance < 0 ? std::min(factor, 1.0) : factor);
    if (!nodes.owns(nodes.global(held))) continue;
    found[known[held].well] += *conductance * well.fall_to(known[free].foot);
    leaving[held] += std::abs(*conductance);
  }
  comm.sum(exact);
  comm.sum(found);
  halo.forward(leaving);

  for (const auto& [held, free, conductance] : spokes) {
    if (known[held].foot == known[free].foot) continue;
    const int w = known[held].well;
    const Well& well = model.wells[w];
    const double extent = (norm(well.arm(known[held].foot)) + norm(well.arm(known[free].foot))) / 2;
    const double outside = 1 - std::clamp(std::pow(well.radius / extent, well.dimension), 1e-4, 1.0);
    const double moved = well.port != no_port && model.process.is_gate(well.port) && leaving[held] > 0
                             ? outside * known[held].pores * std::abs(*conductance) / leaving[held]
                             : 0;
    if (held < nodes.owned()) pores[held] -= moved;
    if (free < nodes.owned()) pores[free] += moved;
    if (exact[w] > 0 && found[w] > 0)
      *conductance *=
          static_cast<float>(std::clamp(exact[w] / found[w], model.has_solids ? 0.01 : 0.25, 4.0));
  }
}

}  // namespace wetout
