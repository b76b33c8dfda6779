#pragma once
#include <array>
#include <span>

#include "mesh/mesh.hpp"

namespace wetout {

/// A solid's shape functions at one point of its reference element.
struct Sample {
  double weight = 0;
  std::array<double, max_corners> value{};
  std::array<Vec3, max_corners> slope{};
};

/// Integrates the volume and the shape functions' gradients exactly.
std::span<const Sample> gauss_rule(Kind solid);
/// Samples at the corners. Empty for tetrahedra and pyramids.
std::span<const Sample> corner_rule(Kind solid);

/// The map from the reference element to a real one, at one sample.
class Jacobian {
 public:
  Jacobian(const Sample& sample, std::span<const Vec3> corners) {
    Vec3 u, v, w;
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const Vec3 arm = corners[i] - corners[0];  // keeps the digits of a part far from the origin
      u += sample.slope[i].x * arm;
      v += sample.slope[i].y * arm;
      w += sample.slope[i].z * arm;
    }
    adjugate_ = {cross(v, w), cross(w, u), cross(u, v)};
    determinant_ = dot(u, adjugate_[0]);
  }

  /// Negative if the element is numbered inside out.
  [[nodiscard]] double determinant() const { return determinant_; }
  /// The gradient in space of a function with this slope in the reference element.
  [[nodiscard]] Vec3 gradient(Vec3 slope) const {
    return (slope.x * adjugate_[0] + slope.y * adjugate_[1] + slope.z * adjugate_[2]) / determinant_;
  }

 private:
  std::array<Vec3, 3> adjugate_;
  double determinant_;
};

}  // namespace wetout
