#include "solver/flow/spot.hpp"

#include <algorithm>

#include "mesh/boundary.hpp"
#include "mesh/element_geometry.hpp"
#include "solver/parallel/reduction.hpp"

namespace wetout {
namespace {

/// A corner with less weight than this is not needed to put a well in its place.
constexpr double least_weight = 0.1;

double longest_edge(const ElementGeometry& element) {
  double longest = 0;
  for (const auto& [a, b] : edges_of(element.kind()))
    longest = std::max(longest, norm(element.corners()[a] - element.corners()[b]));
  return longest;
}

double nearest_corner(const ElementGeometry& element, Vec3 point) {
  double nearest = Box::far;
  for (const Vec3 corner : element.corners()) nearest = std::min(nearest, norm(corner - point));
  return nearest;
}

/// Twice the face's, and either way up.
Vec3 area_of(const ElementGeometry& element, const std::vector<int>& face) {
  return cross(element.corners()[face[2]] - element.corners()[face[0]],
               element.corners()[face.back()] - element.corners()[face[1]]);
}

/// The heights above the well's centre between which its axis is in these elements. Collective.
std::array<double, 2> pierced_heights(const Communicator& comm, const Mesh& mesh,
                                      const std::vector<Index>& elements, const Well& well) {
  Smallest bottom{0};
  Largest top{0};
  for (const Index e : elements) {
    const ElementGeometry element(mesh, e);
    double enters = -Box::far;
    double leaves = Box::far;
    for (const std::vector<int>& face : sides_of(element.kind())) {
      const Vec3 area = area_of(element, face);
      if (norm(area) == 0) continue;
      Vec3 middle;
      for (const int corner : face) middle += element.corners()[corner] / static_cast<double>(face.size());
      const Vec3 outward = std::copysign(1.0, dot(area, middle - element.centre())) * normalized(area);
      const double slope = dot(outward, well.axis);
      // An axis that runs along a face is inside it.
      const double gap =
          dot(outward, middle - well.centre) + (std::abs(slope) < 0.5 ? 1e-3 * well.element_size : 0);
      if (slope > 0) leaves = std::min(leaves, gap / slope);
      if (slope < 0) enters = std::max(enters, gap / slope);
      if (slope == 0 && gap < 0) leaves = -Box::far;
    }
    if (enters >= leaves) continue;
    bottom = bottom + Smallest{enters};
    top = top + Largest{leaves};
  }
  return {comm.combine(bottom).value, comm.combine(top).value};
}

/// Sets the well's axis and depth, if the solid round it is thinner than its elements are wide. The normal
/// that shows this best is looked for among those of the faces at the centre.
void look_for_thin_solid(const Communicator& comm, const Mesh& mesh, Index own, Well& well) {
  std::vector<Index> near;
  std::vector<Vec3> normals;
  for (Index e = 0; e < mesh.elements.size(); ++e) {
    if (mesh.elements.dimension(e) != 3) continue;
    const ElementGeometry element(mesh, e);
    const double gap = nearest_corner(element, well.centre);
    if (gap < 1.05 * well.element_size) near.push_back(e);
    if (e != own && gap > 1e-6 * well.element_size) continue;
    for (const std::vector<int>& face : sides_of(element.kind())) {
      const Vec3 area = area_of(element, face);
      if (norm(area) > 0) normals.push_back(normalized(area));
    }
  }
  normals = comm.concatenate(normals);
  Elements patch = mesh.elements.select(near);
  std::ranges::sort(patch.corners);
  patch.corners.erase(std::unique(patch.corners.begin(), patch.corners.end()), patch.corners.end());
  const std::vector<Vec3> points = comm.concatenate(select(mesh.points, patch.corners));

  double thinnest = 1.01 * well.element_size;
  double middle = 0;
  for (const Vec3 normal : normals) {
    const auto height = [&](Vec3 point) { return dot(point - well.centre, normal); };
    const auto [lowest, highest] = std::ranges::minmax(points, {}, height);
    if (height(highest) - height(lowest) >= thinnest) continue;
    thinnest = height(highest) - height(lowest);
    well.axis = normal;
    middle = (height(highest) + height(lowest)) / 2;
  }
  if (well.axis == Vec3{}) return;

  // A ball inside the solid spreads resin as freely as one at mid-depth, and one on a face half as freely.
  // So the centre moves along the axis to where it is that much from the further face.
  const auto [bottom, top] = pierced_heights(comm, mesh, near, well);
  const double cover = std::min(-bottom, top);
  well.depth = std::max(thinnest, (top - bottom) * (1 + well.radius / (well.radius + 2 * cover))) / 2;
  well.centre += (middle - std::copysign(well.depth - thinnest / 2, middle)) * well.axis;
}

/// An edge through a thin solid conducts far more than those along it, and a skewed one that led from a held
/// node to a free one would take up the whole well's index. So the well reaches to the far end of each.
void hold_through_thickness(const Communicator& comm, const Mesh& mesh, Well& well) {
  std::vector<std::array<double, 2>> spans;  // of those edges' distances from the well
  for (Index e = 0; e < mesh.elements.size(); ++e) {
    if (mesh.elements.dimension(e) != 3) continue;
    const ElementGeometry element(mesh, e);
    if (nearest_corner(element, well.centre) > 2 * well.element_size) continue;
    for (const auto& [a, b] : edges_of(element.kind())) {
      const Vec3 from = well.arm(element.corners()[a]);
      const Vec3 to = well.arm(element.corners()[b]);
      const double rise = std::abs(dot(element.corners()[a] - element.corners()[b], well.axis));
      // Short edges in the plane would hand the reach on from node to node.
      if (norm(to - from) < std::min(0.3 * well.element_size, 3 * rise))
        spans.push_back({std::min(norm(from), norm(to)), std::max(norm(from), norm(to))});
    }
  }
  spans = comm.concatenate(spans);
  std::ranges::sort(spans);
  for (const auto& [near, far] : spans) {
    if (near <= well.reach && far > well.reach) well.reach = far + 1e-3 * well.element_size;
  }
}

}  // namespace

Spot find_spot(const Communicator& comm, const Subdomain& subdomain, Vec3 point,
               const std::function<bool(Index element)>& is_searched) {
  Spot own{comm.rank(), locate(subdomain.mesh, point, is_searched)};
  if (own.location.element >= 0) {
    own.element_size = longest_edge(ElementGeometry(subdomain.mesh, own.location.element));
    own.section = subdomain.element_labels[own.location.element];
  }
  return std::ranges::min(comm.gather(own), {}, [](const Spot& spot) { return spot.location.distance; });
}

Well make_well(const Communicator& comm, const Model& model, const Spot& spot, int port, Layer layer,
               double radius) {
  const Mesh& mesh = model.subdomain.mesh;
  const Index e = spot.location.element;
  const bool is_here = comm.rank() == spot.rank;
  Well well;
  well.port = port;
  well.layer = layer;
  well.centre = spot.location.point;
  well.radius = radius;
  well.element_size = spot.element_size;
  const bool in_solid = comm.any(is_here && mesh.elements.dimension(e) == 3);
  if (in_solid && well.is_small()) look_for_thin_solid(comm, mesh, is_here ? e : -1, well);
  if (is_here) {
    const Section& section = model.section_of(e);
    const ElementGeometry element(mesh, e);
    well.dimension = in_solid && well.axis == Vec3{} ? 3 : 2;
    well.permeability = in_solid ? solid_permeability(section.plies.front(), model.subdomain, e)
                                 : sheet_conductance(section, slab_of(section, layer), model.subdomain, e,
                                                     normalized(element.area_vector()));
    if (well.permeability.second == 0) well.permeability = {1, 1, 1, {}, {}};
    if (well.dimension == 3 && well.permeability.along == Vec3{})
      well.permeability.along = any_normal(well.permeability.normal);
    well.reach = std::max(radius, well.axis == Vec3{} ? 0 : 0.2 * well.element_size);
    for (int k = 0; k < count(element.corners()); ++k) {
      if (spot.location.weights[k] > least_weight)
        well.reach = std::max(well.reach, norm(well.arm(element.corners()[k])));
    }
    well.reach += 1e-3 * well.element_size;
  }
  well = comm.value_of(spot.rank, well);
  if (well.axis != Vec3{}) hold_through_thickness(comm, mesh, well);
  return well;
}

}  // namespace wetout
