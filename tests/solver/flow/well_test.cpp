#include <fmt/format.h>
#include <gtest/gtest.h>

#include <numbers>

#include "support/molds.hpp"

namespace wetout::test {
namespace {

constexpr double pi = std::numbers::pi;

std::string well(Vec3 at, double radius) {
  return fmt::format("[[gate]]\nat = [{}, {}, {}]\nradius = {}\npressure = 1e5\n", at.x, at.y, at.z, radius);
}

double radial_time(double r, double radius, double permeability = 1e-10) {
  return 0.5 * 0.1 * (r * r * (2 * std::log(r / radius) - 1) + radius * radius) / (4 * permeability * 1e5);
}

/// The time by which the front encloses a circle of 200 mm, or that share of one, over the closed form's.
/// The closed form is inverted at the resin that is in, so the front's roughness does not count.
double time_ratio(Mold mold, double radius, double share = 1, double permeability = 1e-10) {
  const double end = radial_time(0.2, radius, permeability);
  mold.text += vacuum + fmt::format("[run]\nend_time = {}\n", end);
  const double area = fill_mold(mold).outcome.in_mold / (0.5 * 0.003) / share;
  const double ratio = end / radial_time(std::sqrt(area / pi), radius, permeability);
  record_worst("time_error", ratio - 1);
  return ratio;
}

Mesh square(Kind kind, double cell, Index layers = 1) {
  const auto cells = static_cast<Index>(std::lround(0.6 / cell));
  return make_box({0.6, 0.6, 0.003}, {cells, cells, layers}, kind);
}

TEST(Well, GivesTheRadialClosedFormOnAnyElementsAndAnywhereInThem) {
  for (const Kind kind : {Kind::triangle, Kind::quad}) {
    for (const double cell : {0.02, 0.005}) {
      for (const Vec3 shift : {Vec3{}, Vec3{0.5, 0.5, 0}, Vec3{0.3, 0.07, 0}}) {
        Mold mold{square(kind, cell),
                  preform(kind, "body", 1e-10) + well(Vec3{0.3, 0.3, 0} + cell * shift, 0.002)};
        if (shift != Vec3{}) jitter(mold.mesh, 0.2 * Vec3{cell, cell, 0}, 1);
        EXPECT_NEAR(time_ratio(mold, 0.002), 1, 0.02) << traits(kind).name << " " << cell << " " << shift.x;
      }
    }
  }
}

TEST(Well, OfAnySizeIsRight) {
  for (const double radius : {1e-4, 0.004, 0.009, 0.011, 0.019, 0.021, 0.05}) {
    const Mold mold{square(Kind::quad, 0.01),
                    preform(Kind::quad, "body", 1e-10) + well({0.3, 0.3, 0}, radius)};
    EXPECT_NEAR(time_ratio(mold, radius), 1, 0.02) << radius;
  }
}

TEST(Well, OnAnEdgeOrInACornerHasItsShareOfTheFlow) {
  const std::string fabric = preform(Kind::triangle, "body", 1e-10);
  EXPECT_NEAR(time_ratio({square(Kind::triangle, 0.02), fabric + well({0.31, 0, 0}, 0.002)}, 0.002, 0.5), 1,
              0.02);
  EXPECT_NEAR(time_ratio({square(Kind::triangle, 0.02), fabric + well({0, 0, 0}, 0.002)}, 0.002, 0.25), 1,
              0.02);
}

TEST(Well, BetweenNodesIsWhereItWasPut) {
  const Vec3 at{0.309, 0.306, 0};
  const Result result =
      fill_mold({square(Kind::triangle, 0.02), preform(Kind::triangle, "body", 1e-10) + well(at, 0.002) +
                                                   vacuum + "[run]\nend_time = 400"});
  Vec3 moment;
  for (Index node = 0; node < count(result.points); ++node) {
    moment += result.last_frame.fill[node] * result.pores[node] * result.points[node];
  }
  EXPECT_LT(norm(moment / result.outcome.in_mold - at), 0.002);
}

/// Far from it, a round gate in an anisotropic fabric is one of the mean of its stretched semi-axes.
TEST(Well, InAnAnisotropicFabricIsAnEllipse) {
  const Mold mold{square(Kind::triangle, 0.01),
                  preform(Kind::triangle, "body", 2e-10, 0.5e-10, 30) + well({0.3, 0.3, 0}, 0.002)};
  EXPECT_NEAR(time_ratio(mold, 0.002 * (std::sqrt(2) + std::sqrt(0.5)) / 2), 1, 0.02);
}

TEST(Well, ThroughAThinSolidOrAResolvedStackIsAsOnAShell) {
  for (const Kind kind : {Kind::hex, Kind::wedge, Kind::tet}) {
    const Mold mold{square(kind, 0.02, 2), preform(kind, "body", 1e-10) + well({0.3, 0.3, 0.003}, 0.003)};
    EXPECT_NEAR(time_ratio(mold, 0.003), 1, 0.03) << traits(kind).name;
  }
  const std::string stack = preform(Kind::quad, "body", 1e-10) + "resolve_thickness = true\n";
  EXPECT_NEAR(time_ratio({square(Kind::quad, 0.02), stack + well({0.3, 0.3, 0}, 0.002)}, 0.002), 1, 0.02);
}

TEST(Well, ABallInsideAThinSolidFeedsAsFreelyAtAnyDepth) {
  const auto resin_from = [](double height) {
    const std::string text = preform(Kind::hex, "body", 1e-10) + well({0.3, 0.3, height}, 1e-4) + vacuum;
    return fill_mold({square(Kind::hex, 0.02, 2), text + "[run]\nend_time = 1000"}).outcome.in_mold;
  };
  // By its image in the nearer face, a radius of 0.1 mm at 0.75 mm from that adds 7% to the ball's
  // resistance.
  const double ratio = resin_from(0.00075) / resin_from(0.0015);
  EXPECT_NEAR(ratio, 0.975, 0.02);
}

TEST(Well, OnAThickSolidIsHalfABall) {
  constexpr double radius = 0.001;
  const auto time_to = [](double r) {
    return 0.5 * 0.1 * (r * r * r / (3 * radius) - r * r / 2) / (1e-10 * 1e5);
  };
  for (const Kind kind : {Kind::hex, Kind::tet}) {
    const Mold mold{make_box({0.2, 0.2, 0.1}, {20, 20, 10}, kind),
                    preform(kind, "body", 1e-10) + well({0.1, 0.1, 0}, radius) + vacuum +
                        fmt::format("[run]\nend_time = {}", time_to(0.07))};
    const double volume = fill_mold(mold).outcome.in_mold / 0.5;
    const double ratio = time_to(std::cbrt(1.5 * volume / pi)) / time_to(0.07);
    record_worst("time_error", ratio - 1);
    EXPECT_NEAR(ratio, 1, 0.03) << traits(kind).name;
  }
}

TEST(Well, JustUnderAThickSolidsFaceIsNearlyAWholeBall) {
  constexpr double radius = 2e-4;
  constexpr double time = 500;
  for (const Kind kind : {Kind::hex, Kind::tet}) {
    for (const double depth : {0.002, 0.004}) {
      const Mold mold{make_box({0.2, 0.2, 0.1}, {20, 20, 10}, kind),
                      preform(kind, "body", 1e-10) + well({0.102, 0.101, depth}, radius) + vacuum +
                          fmt::format("[run]\nend_time = {}", time)};
      // The ball and its image in the face. The front is so far off that it hardly adds to their resistance.
      const double flow = 4 * pi * 1e-10 * 1e5 / 0.1 / (1 / radius + 1 / (2 * depth));
      EXPECT_NEAR(fill_mold(mold).outcome.in_mold / (flow * time), 1, 0.05) << traits(kind).name;
    }
  }
}

TEST(Well, InTheSameElementAsARaceTrackOrACornerIsAsOnAFineMesh) {
  for (const std::string& near : {well({0.015, 0.11, 0}, 0.002) + "[[runner]]\non = 'left'\ngap = 0.002\n",
                                  well({0.01, 0.01, 0}, 0.002)}) {
    const std::string text = (preform(Kind::quad, "body", 1e-10) + vacuum).append(near);
    const double fine =
        fill_mold({make_box({0.4, 0.2, 0}, {200, 100, 1}, Kind::quad), text}).outcome.end_time;
    EXPECT_NEAR(fill_mold({make_box({0.4, 0.2, 0}, {20, 10, 1}, Kind::quad), text}).outcome.end_time / fine,
                1, 0.04);
  }
}

TEST(Well, StaysOffAnotherWallWithinItsRadius) {
  Mesh mesh = make_box({0.408, 0.1, 0}, {102, 25, 1}, Kind::quad);
  const std::string text = preform(Kind::quad, "body", 1e-10) + vacuum + well({0.048, 0.048, 0}, 0.012);
  const double flat = fill_mold({mesh, text}).outcome.end_time;
  for (Vec3& p : mesh.points) p = {std::min({p.x, 0.2, 0.408 - p.x}), p.y, std::clamp(p.x - 0.2, 0.0, 0.008)};
  EXPECT_NEAR(fill_mold({mesh, text}).outcome.end_time / flat, 1, 1e-3);
}

TEST(Well, AHoseThatEndsOnANodeIsOneOfItsRadius) {
  const std::string fabric = preform(Kind::quad, "body", 1e-10) + vacuum;
  Mold mold{
      plate(Kind::quad, 20),
      fabric +
          "[[runner]]\non = 'hose'\ndiameter = 0.012\n[[gate]]\nat = [0.5, 0.25, 0.1]\npressure = 1e5\n"};
  const double expected = fill_mold({mold.mesh, fabric + well({0.5, 0.25, 0}, 0.006)}).outcome.end_time;
  Mesh& mesh = mold.mesh;
  const auto end =
      std::ranges::min_element(mesh.points, {}, [](Vec3 p) { return norm(p - Vec3{0.5, 0.25, 0}); }) -
      mesh.points.begin();
  mesh.groups.push_back({"hose", 50, 1, {mesh.elements.size()}});
  mesh.elements.add(Kind::line, 9999, std::array{static_cast<Index>(end), count(mesh.points)});
  mesh.points.push_back({0.5, 0.25, 0.1});
  mesh.node_ids.push_back(9999);
  for (mold.refine = 0; mold.refine <= 4; mold.refine += 2)
    EXPECT_NEAR(fill_mold(mold).outcome.end_time / expected, 1, 0.03);
}

TEST(Well, AGateOnSingleNodesIsOneOnEach) {
  const std::string rest = preform(Kind::quad, "body", 1e-10) + vacuum;
  Mold mold{plate(Kind::quad, 20), rest + gate("spots") + "radius = 0.002\n"};
  mold.mesh.groups.push_back({"spots", 50, 0, {}});
  for (Index node = 0; node < count(mold.mesh.points); ++node) {
    const Vec3 p = mold.mesh.points[node];
    if (std::hypot(std::abs(p.x - 0.5) - 0.25, p.y - 0.25) > 1e-9) continue;
    mold.mesh.groups.back().elements.push_back(mold.mesh.elements.size());
    mold.mesh.elements.add(Kind::point, implied, {&node, 1});
  }
  const Mold apart{mold.mesh, rest + well({0.25, 0.25, 0}, 0.002) + well({0.75, 0.25, 0}, 0.002)};
  EXPECT_NEAR(fill_mold(mold).outcome.end_time / fill_mold(apart).outcome.end_time, 1, 0.02);
}

}  // namespace
}  // namespace wetout::test
