#include "mesh/element_geometry.hpp"

#include "mesh/quadrature.hpp"

namespace wetout {
namespace {

/// An element thinner than this share of its size is flat to within round-off.
constexpr double flat = 1e-9;

// Two ways to cut a quadrilateral; one with a repeated corner needs only one triangle of them.
constexpr std::array<CornerTriple, 4> halves{{{0, 1, 2}, {0, 2, 3}, {1, 2, 3}, {1, 3, 0}}};

}  // namespace

Vec3 ElementGeometry::centre() const {
  Vec3 sum;
  for (const Vec3 corner : corners()) sum += corner;
  return sum / traits(kind_).corners;
}

Box ElementGeometry::bounds() const {
  Box box;
  for (const Vec3 corner : corners()) box.include(corner);
  return box;
}

std::span<const CornerTriple> ElementGeometry::triangles() const {
  const std::span all(halves);
  if (kind_ == Kind::triangle) return all.first(1);
  if (corners_[2] == corners_[3] || corners_[3] == corners_[0]) return all.first(1);
  if (corners_[0] == corners_[1] || corners_[1] == corners_[2]) return all.subspan(1, 1);
  // The cut that leaves the larger smaller half stays inside a quadrilateral that is not convex.
  const Vec3 normal = area_vector(halves[0]) + area_vector(halves[1]);
  const auto smaller_half = [&](int cut) {
    return std::min(dot(area_vector(halves[cut]), normal), dot(area_vector(halves[cut + 1]), normal));
  };
  return all.subspan(smaller_half(2) > 1.001 * smaller_half(0) ? 2 : 0, 2);
}

double ElementGeometry::measure() const {
  double sum = 0;
  switch (traits(kind_).dimension) {
    case 1:
      return norm(corners_[1] - corners_[0]);
    case 2:
      for (const CornerTriple& triangle : triangles()) sum += norm(area_vector(triangle));
      return sum;
    case 3:
      for (const Sample& sample : gauss_rule(kind_)) {
        sum += sample.weight * Jacobian(sample, corners()).determinant();
      }
      return std::abs(sum);
    default:
      return 0;
  }
}

bool ElementGeometry::is_inside_out() const {
  return traits(kind_).dimension == 3 && Jacobian(gauss_rule(kind_).front(), corners()).determinant() < 0;
}

std::optional<std::string_view> ElementGeometry::defect() const {
  const double size = bounds().diagonal();
  if (traits(kind_).dimension == 2) {
    const auto parts = triangles();
    if (dot(area_vector(parts.front()), area_vector(parts.back())) < 0) return "crosses itself";
    for (const CornerTriple& triangle : parts) {
      if (norm(area_vector(triangle)) <= flat * size * size) return "has zero area";
    }
  } else if (traits(kind_).dimension == 3) {
    double low = Box::far;
    double high = -Box::far;
    for (const Sample& sample : gauss_rule(kind_)) {
      const double determinant = Jacobian(sample, corners()).determinant();
      low = std::min(low, determinant);
      high = std::max(high, determinant);
    }
    if (std::max(high, -low) <= flat * size * size * size) return "has zero volume";
    if (low * high <= 0) return "crosses itself";
  }
  return std::nullopt;
}

}  // namespace wetout
