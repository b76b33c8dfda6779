#include "solver/flow/network.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "support/molds.hpp"
#include "support/textbook.hpp"

namespace wetout::test {
namespace {

/// A uniform flow must leave no inner node any resin, and must dissipate what Darcy's law says.
TEST(Network, AUniformFlowIsExactOnDistortedMeshes) {
  const Vec3 gradient{3, -2, 1};
  const Vec3 along{0.8, 0.6, 0};
  for (const Kind kind : all_kinds) {
    SCOPED_TRACE(traits(kind).name);
    Mold mold{make_box({1, 1, 1}, {6, 5, 4}, kind),
              vacuum + gate("left") + preform(kind, "body", 7e-10, 1e-10, std::atan2(0.6, 0.8) * 180 / M_PI)};
    jitter(mold.mesh, {0.02, 0.02, 0.02}, 3);
    mix_windings(mold.mesh);
    const Model model = make_model(alone(), mold);
    const Network network = assemble_network(alone(), executor(), model);
    Sparse::OnHost copy = network.conductance.edges.download();
    const SparseView edges = copy.view();
    const std::vector<Vec3>& points = model.subdomain.mesh.points;

    double power = 0;
    for (Index node = 0; node < count(points); ++node) {
      double out = 0;
      double scale = 0;
      for (const Index at : edges.entries(node)) {
        const double flow = edges.values[at] * dot(gradient, points[node] - points[edges.columns[at]]);
        out += flow;
        scale += std::abs(flow);
      }
      power += out * dot(gradient, points[node]);
      const auto [x, y, z] = points[node];
      if (x > 0 && x < 1 && y > 0 && y < 1 && (!is_solid(kind) || (z > 0 && z < 1)))
        EXPECT_LT(std::abs(out), 1e-6 * scale);
    }
    const double volume = is_solid(kind) ? 1 : 0.003;
    const double squared = is_solid(kind) ? dot(gradient, gradient) : 13;
    EXPECT_NEAR(power / volume / (1e-10 * squared + 6e-10 * std::pow(dot(gradient, along), 2)), 1, 1e-6);
    const std::vector<double> pores = network.pores.download();
    EXPECT_NEAR(std::accumulate(pores.begin(), pores.end(), 0.0) / volume, 0.5, 1e-12);
  }
}

TEST(Network, FlipsLeaveNegativeConductancesOnlyAlongTheBoundary) {
  Mold mold{plate(Kind::triangle, 60),
            vacuum + gate("left") + preform(Kind::triangle, "body", 1e-8, 1e-10, 150)};
  jitter(mold.mesh, {0.003, 0.003, 0}, 1);
  mix_windings(mold.mesh);
  const Model model = make_model(alone(), mold);
  Sparse::OnHost copy = assemble_network(alone(), executor(), model).conductance.edges.download();
  const SparseView edges = copy.view();
  const auto on_boundary = [&](Index node) {
    const Vec3 p = model.subdomain.mesh.points[node];
    return p.x == 0 || p.x == 1 || p.y == 0 || p.y == 0.5;
  };
  for (Index node = 0; node < model.subdomain.owned(); ++node) {
    for (const Index at : edges.entries(node)) {
      EXPECT_TRUE(edges.values[at] > 0 || (on_boundary(node) && on_boundary(edges.columns[at])));
    }
  }
}

TEST(Network, ThinOrLongBoxesHaveNoNegativeConductance) {
  for (const Kind kind : {Kind::quad, Kind::wedge, Kind::hex}) {
    const Mesh mesh = make_box({1, 0.1, 0.002}, {5, 5, 4}, kind);
    EXPECT_TRUE(
        is_monotone(make_model(alone(), {mesh, vacuum + gate("left") + preform(kind, "body", 1e-10)})));
  }
}

}  // namespace
}  // namespace wetout::test
