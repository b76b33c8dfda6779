#include "mesh/quadrature.hpp"

#include <numbers>
#include <vector>

namespace wetout {
namespace {

using Rule = std::vector<Sample>;
using Pair = std::array<double, 2>;

constexpr Pair gauss_points{0.5 - 0.5 * std::numbers::inv_sqrt3, 0.5 + 0.5 * std::numbers::inv_sqrt3};
constexpr Pair end_points{0, 1};

/// Turns samples of a face with `corners` corners into those of the solid swept from it.
Rule swept(const Rule& face, int corners, Pair heights) {
  Rule rule;
  for (const double z : heights) {
    for (const Sample& base : face) {
      Sample& sample = rule.emplace_back();
      sample.weight = base.weight / 2;
      for (int i = 0; i < corners; ++i) {
        sample.value[i] = (1 - z) * base.value[i];
        sample.slope[i] = (1 - z) * base.slope[i] - Vec3{0, 0, base.value[i]};
        sample.value[corners + i] = z * base.value[i];
        sample.slope[corners + i] = z * base.slope[i] + Vec3{0, 0, base.value[i]};
      }
    }
  }
  return rule;
}

/// Three points, each with barycentric coordinates (1 - 2 inset, inset, inset) in some order.
Rule triangle(double inset) {
  Rule rule;
  for (int i = 0; i < 3; ++i) {
    rule.push_back({1.0 / 6, {inset, inset, inset}, {{{-1, -1, 0}, {1, 0, 0}, {0, 1, 0}}}});
    rule.back().value[i] = 1 - 2 * inset;
  }
  return rule;
}

Rule square(Pair points) {
  Rule rule;
  for (const double y : points) {
    for (const double x : points) {
      rule.push_back({0.25,
                      {(1 - x) * (1 - y), x * (1 - y), x * y, (1 - x) * y},
                      {{{y - 1, x - 1, 0}, {1 - y, -x, 0}, {y, x, 0}, {-y, 1 - x, 0}}}});
    }
  }
  return rule;
}

/// A pyramid is a hexahedron whose top face has shrunk to the apex.
Rule pyramid() {
  Rule rule = swept(square(gauss_points), 4, gauss_points);
  for (Sample& sample : rule) {
    for (int i = 5; i < 8; ++i) {
      sample.value[4] += sample.value[i];
      sample.slope[4] += sample.slope[i];
    }
  }
  return rule;
}

}  // namespace

std::span<const Sample> gauss_rule(Kind solid) {
  static const std::array<Rule, 4> rules{
      Rule{{1.0 / 6, {0.25, 0.25, 0.25, 0.25}, {{{-1, -1, -1}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}}}, pyramid(),
      swept(triangle(1.0 / 6), 3, gauss_points), swept(square(gauss_points), 4, gauss_points)};
  return rules[static_cast<int>(solid) - static_cast<int>(Kind::tet)];
}

std::span<const Sample> corner_rule(Kind solid) {
  static const std::array<Rule, 4> rules{Rule{}, Rule{}, swept(triangle(0), 3, end_points),
                                         swept(square(end_points), 4, end_points)};
  return rules[static_cast<int>(solid) - static_cast<int>(Kind::tet)];
}

}  // namespace wetout
