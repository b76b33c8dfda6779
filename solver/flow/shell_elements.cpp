#include <cmath>
#include <numeric>

#include "mesh/element_geometry.hpp"
#include "solver/flow/delaunay.hpp"
#include "solver/flow/elements.hpp"

namespace wetout {
namespace {

/// Of the angles that the triangle has once it is squeezed along K1 until the fabric is isotropic.
std::array<double, 3> cotangents(const ElementGeometry& element, CornerTriple corners, const Fabric& fabric) {
  std::array<Vec3, 3> sides;
  for (int k = 0; k < 3; ++k) {
    sides[k] = element.corners()[corners[(k + 2) % 3]] - element.corners()[corners[(k + 1) % 3]];
  }
  if (fabric.direction != Vec3{}) {
    const Vec3 along = normalized(projected(fabric.direction, normalized(element.area_vector(corners))));
    const double squeeze = std::sqrt(fabric.permeability[1] / fabric.permeability[0]);
    for (Vec3& side : sides) side += (squeeze - 1) * dot(side, along) * along;
  }
  const double twice_area = norm(cross(sides[0], sides[1]));
  return {-dot(sides[1], sides[2]) / twice_area, -dot(sides[2], sides[0]) / twice_area,
          -dot(sides[0], sides[1]) / twice_area};
}

/// A third of each triangle goes to each of its corners. A quadrilateral takes the mean of its two
/// cuts, which is what bilinear shape functions give, and leaves no trace of the cut that conducts.
void share_pores(const ElementGeometry& element, const Fabric& fabric, std::span<double> pores) {
  const double depth = fabric.thickness * fabric.porosity;
  const double area = element.measure();
  if (element.kind() == Kind::triangle) {
    std::ranges::fill(pores, depth * area / 3);
    return;
  }
  std::array<double, 4> weights{};
  const Vec3 normal = normalized(element.area_vector({0, 1, 2}) + element.area_vector({0, 2, 3}));
  for (int k = 0; k < 4; ++k) {
    weights[k] = area + std::max(0.0, dot(element.area_vector({k, (k + 1) % 4, (k + 3) % 4}), normal));
  }
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (int k = 0; k < 4; ++k) pores[k] = depth * area * weights[k] / total;
}

std::vector<Triangle> cut_into_triangles(const Model& model, const IndexMap& nodes, ElementSums& sums) {
  const Subdomain& subdomain = model.subdomain;
  const Elements& elements = subdomain.mesh.elements;
  std::vector<Index> starts(elements.size() + 1);
  for (Index e = 0; e < elements.size(); ++e) {
    starts[e + 1] = starts[e] + (elements.dimension(e) == 2 ? traits(elements.kinds[e]).corners - 2 : 0);
  }
  constexpr Index locked = Triangle::locked;
  std::vector<Triangle> triangles(starts.back(), {{}, {}, {locked, locked, locked}, Triangle::gone});

#pragma omp parallel for
  for (Index e = 0; e < elements.size(); ++e) {
    if (elements.dimension(e) != 2) continue;
    const ElementGeometry element(subdomain.mesh, e);
    const int fabric = subdomain.element_labels[e];
    share_pores(element, model.fabrics[fabric],
                std::span(sums.corner_pores).subspan(elements.offsets[e], element.corners().size()));
    Index next = starts[e];
    for (const CornerTriple& corners : element.triangles()) {
      Triangle& triangle = triangles[next++];
      triangle.fabric = fabric;
      triangle.cotangents = cotangents(element, corners, model.fabrics[fabric]);
      const auto node = [&](int k) { return elements.nodes(e)[corners[k % 3]]; };
      for (int k = 0; k < 3; ++k) {
        triangle.nodes[k] = nodes.global(node(k));
        // An edge flipped across a line of gate or vent nodes would let resin pass it by.
        const bool in_port =
            subdomain.node_labels[node(k + 1)] != no_port && subdomain.node_labels[node(k + 2)] != no_port;
        triangle.twins[k] = in_port ? locked : Triangle::open;
      }
    }
  }
  return triangles;
}

}  // namespace

void add_shells(const Communicator& comm, const Model& model, const IndexMap& nodes, ElementSums& sums) {
  std::vector<Triangle> triangles = cut_into_triangles(model, nodes, sums);
  flip_to_delaunay(comm, nodes, triangles);
  collect_edges(count(triangles), sums.edges, [&](Index t, EdgeList& edges) {
    const Triangle& triangle = triangles[t];
    if (triangle.fabric == Triangle::gone) return;
    const Fabric& fabric = model.fabrics[triangle.fabric];
    const double sheet = fabric.thickness * std::sqrt(fabric.permeability[0] * fabric.permeability[1]);
    for (int k = 0; k < 3; ++k) {
      const Index twin = triangle.twins[k];
      if (twin > 3 * t + k) continue;  // the twin adds both
      const double sum = triangle.cotangents[k] + (twin >= 0 ? triangles[twin / 3].cotangents[twin % 3] : 0);
      if (std::abs(sum) < 1e-8) continue;
      edges.add(nodes, triangle.nodes[(k + 1) % 3], triangle.nodes[(k + 2) % 3], sheet * sum / 2);
    }
  });
}

}  // namespace wetout
