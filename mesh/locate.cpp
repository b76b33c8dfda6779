#include "mesh/locate.hpp"

#include <vector>

#include "mesh/element_geometry.hpp"

namespace wetout {
namespace {

/// One to four corners of an element, by their place in it.
using Simplex = std::vector<int>;

std::vector<Simplex> simplices(const ElementGeometry& element) {
  switch (element.kind()) {
    case Kind::line:
      return {{0, 1}};
    case Kind::tet:
      return {{0, 1, 2, 3}};
    case Kind::pyramid:
      return {{0, 1, 2, 4}, {0, 2, 3, 4}};
    case Kind::wedge:
      return {{0, 1, 2, 5}, {0, 1, 5, 4}, {0, 4, 5, 3}};
    case Kind::hex:
      return {{0, 1, 2, 6}, {0, 2, 3, 6}, {0, 3, 7, 6}, {0, 7, 4, 6}, {0, 4, 5, 6}, {0, 5, 1, 6}};
    default:
      std::vector<Simplex> triangles;
      for (const CornerTriple& corners : element.triangles()) {
        triangles.emplace_back(corners.begin(), corners.end());
      }
      return triangles;
  }
}

/// Barycentric coordinates of the point's projection onto the simplex's line, plane or space.
std::array<double, 4> barycentric(std::span<const Vec3> corners, const Simplex& simplex, Vec3 point) {
  const auto arm = [&](int i) { return corners[simplex[i]] - corners[simplex[0]]; };
  const Vec3 to = point - corners[simplex[0]];
  if (simplex.size() == 1) return {1};
  const Vec3 u = arm(1);
  if (simplex.size() == 2) return {1 - dot(to, u) / dot(u, u), dot(to, u) / dot(u, u)};
  const Vec3 v = arm(2);
  const Vec3 w = simplex.size() == 4 ? arm(3) : cross(u, v);
  const Vec3 along =
      Vec3{dot(to, cross(v, w)), dot(to, cross(w, u)), dot(to, cross(u, v))} / dot(w, cross(u, v));
  return {1 - along.x - along.y - (simplex.size() == 4 ? along.z : 0), along.x, along.y, along.z};
}

/// Improves `best` with the simplex or, where the point lies outside it, with the sides facing it.
void search(std::span<const Vec3> corners, const Simplex& simplex, Vec3 point, Location& best) {
  const std::array<double, 4> weights = barycentric(corners, simplex, point);
  Location found;
  bool inside = true;
  for (int i = 0; i < count(simplex); ++i) {
    found.weights[simplex[i]] = weights[i];
    found.point += weights[i] * corners[simplex[i]];
    if (weights[i] >= 0 && std::isfinite(weights[i])) continue;
    inside = false;
    Simplex side = simplex;
    side.erase(side.begin() + i);
    search(corners, side, point, best);
  }
  found.distance = norm(found.point - point);
  if (inside && found.distance < best.distance) best = found;
}

/// Of a unit square, or of a triangle with its corners at the origin and on the axes.
void face_values(int corners, double x, double y, double factor, double* values) {
  const std::array<double, 4> own =
      corners == 3 ? std::array<double, 4>{1 - x - y, x, y, 0}
                   : std::array<double, 4>{(1 - x) * (1 - y), x * (1 - y), x * y, (1 - x) * y};
  for (int k = 0; k < corners; ++k) values[k] = factor * own[k];
}

std::array<double, max_corners> shape_values(Kind kind, Vec3 at) {
  std::array<double, max_corners> values{};
  const int base = kind == Kind::wedge ? 3 : 4;
  face_values(base, at.x, at.y, kind == Kind::quad ? 1 : 1 - at.z, values.data());
  if (kind == Kind::pyramid) values[4] = at.z;
  if (kind == Kind::wedge || kind == Kind::hex) face_values(base, at.x, at.y, at.z, &values[base]);
  return values;
}

/// The simplices' weights depend on which corner the mesh lists first, and the shape functions do not.
void weigh_by_shape(const ElementGeometry& element, Vec3 point, Location& location) {
  const Kind kind = element.kind();
  if (kind != Kind::quad && kind != Kind::pyramid && kind != Kind::wedge && kind != Kind::hex) return;
  const auto place = [&](Vec3 at) {
    Vec3 sum;
    const std::array<double, max_corners> values = shape_values(kind, at);
    for (int k = 0; k < count(element.corners()); ++k) sum += values[k] * (element.corners()[k] - point);
    return sum;
  };
  Vec3 at{0.4, 0.4, 0.4};
  for (int turn = 0; turn < 12; ++turn) {  // Newton's method; the map is linear along each axis
    const Vec3 miss = place(at);
    const Vec3 u = place(at + Vec3{1, 0, 0}) - miss;
    const Vec3 v = place(at + Vec3{0, 1, 0}) - miss;
    const Vec3 w = kind == Kind::quad ? cross(u, v) : place(at + Vec3{0, 0, 1}) - miss;
    const Vec3 step = Vec3{dot(miss, cross(v, w)), dot(miss, cross(w, u)), dot(miss, cross(u, v))};
    at = at - step / dot(w, cross(u, v));
  }
  std::array<double, max_corners> values = shape_values(kind, at);
  if (!std::ranges::all_of(values, [](double value) { return value > -0.05; }))
    return;  // outside, or collapsed
  double total = 0;
  for (double& value : values) total += value = std::max(value, 0.0);
  location.point = {};
  for (int k = 0; k < count(element.corners()); ++k) {
    location.weights[k] = values[k] / total;
    location.point += location.weights[k] * element.corners()[k];
  }
}

}  // namespace

Location locate(const Mesh& mesh, Vec3 point, const std::function<bool(Index element)>& is_searched) {
  const Index elements = mesh.elements.size();
  std::vector<float> gaps(elements, std::numeric_limits<float>::infinity());  // to each element's box
  double reach = Box::far;
#pragma omp parallel for reduction(min : reach)
  for (Index e = 0; e < elements; ++e) {
    if (!is_searched(e)) continue;
    const ElementGeometry element(mesh, e);
    gaps[e] = static_cast<float>(element.bounds().distance(point));
    reach = std::min(reach, 1.001 * norm(element.corners().front() - point));
  }
  std::vector<Index> near;
  for (Index e = 0; e < elements && std::isfinite(reach); ++e) {
    if (gaps[e] <= reach) near.push_back(e);
  }
  return locate(mesh, point, near);
}

Location locate(const Mesh& mesh, Vec3 point, std::span<const Index> elements) {
  Location best;
  for (const Index e : elements) {
    const ElementGeometry element(mesh, e);
    if (element.bounds().distance(point) > best.distance) continue;
    for (const Simplex& simplex : simplices(element)) search(element.corners(), simplex, point, best);
    if (best.element < 0 && std::isfinite(best.distance)) best.element = e;
  }
  if (best.element >= 0) weigh_by_shape(ElementGeometry(mesh, best.element), point, best);
  return best;
}

}  // namespace wetout
