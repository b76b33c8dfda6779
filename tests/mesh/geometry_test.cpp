#include <gtest/gtest.h>

#include <set>

#include <numbers>
#include <numeric>

#include "mesh/boundary.hpp"
#include "mesh/element_geometry.hpp"
#include "mesh/locality.hpp"
#include "mesh/locate.hpp"
#include "support/molds.hpp"

namespace wetout::test {
namespace {

const std::vector<Index>& body(const Mesh& mesh) {
  return std::ranges::find(mesh.groups, "body", &Group::name)->elements;
}

double measure(const Mesh& mesh, const std::vector<Index>& elements) {
  double sum = 0;
  for (const Index e : elements) sum += ElementGeometry(mesh, e).measure();
  return sum;
}

Mesh distorted_box(Kind kind) {
  Mesh mesh = make_box({2, 1, 0.5}, {4, 4, 2}, kind);
  jitter(mesh, {0.05, 0.03, 0.03}, 1);
  mix_windings(mesh);
  return mesh;
}

Mesh one_element(Kind kind, std::vector<Vec3> corners) {
  Mesh mesh{std::move(corners), {}, {}, {}};
  std::vector<Index> nodes(mesh.points.size());
  std::ranges::iota(nodes, 0);
  mesh.elements.add(kind, 1, nodes);
  return mesh;
}

TEST(Geometry, DistortedElementsFillTheirBoxInEitherWinding) {
  for (const Kind kind : all_kinds) {
    const Mesh mesh = distorted_box(kind);
    EXPECT_NEAR(measure(mesh, body(mesh)), is_solid(kind) ? 1 : 2, 1e-12) << traits(kind).name;
    for (const Index e : body(mesh)) EXPECT_FALSE(ElementGeometry(mesh, e).defect());
  }
}

TEST(Geometry, ADiscIsARingOfTwoPolygons) {
  const double polygon = 24 * std::sin(2 * std::numbers::pi / 24) / 2;
  for (const Kind kind : all_kinds) {
    const Mesh mesh = make_disc({0.1, 1, 2}, {5, 24, 2}, kind);
    EXPECT_NEAR(measure(mesh, body(mesh)), polygon * 0.99 * (is_solid(kind) ? 2 : 1), 1e-12)
        << traits(kind).name;
  }
}

TEST(Geometry, AQuadrilateralMayBeConcaveOrCollapsedButNotCrossed) {
  const Mesh dart = one_element(Kind::quad, {{0, 0, 0}, {1, 0.5, 0}, {2, 0, 0}, {1, 2, 0}});
  EXPECT_DOUBLE_EQ(ElementGeometry(dart, 0).measure(), 1.5);
  EXPECT_FALSE(ElementGeometry(dart, 0).defect());
  const Mesh collapsed = one_element(Kind::quad, {{0, 0, 0}, {1, 0, 0}, {1, 0, 0}, {0, 2, 0}});
  EXPECT_DOUBLE_EQ(ElementGeometry(collapsed, 0).measure(), 1);
  EXPECT_FALSE(ElementGeometry(collapsed, 0).defect());
  EXPECT_EQ(
      ElementGeometry(one_element(Kind::quad, {{0, 0, 0}, {1, 1, 0}, {1, 0, 0}, {0, 1, 0}}), 0).defect(),
      "crosses itself");
  EXPECT_EQ(ElementGeometry(one_element(Kind::tet, {{0, 0, 0}, {1, 1, 0}, {1, 0, 0}, {0, 1, 0}}), 0).defect(),
            "has zero volume");
}

TEST(Geometry, TheBoundaryIsTheNodesOnTheBoxSides) {
  for (const Kind kind : all_kinds) {
    const Mesh mesh = distorted_box(kind);
    std::vector<Index> expected;
    for (Index node = 0; node < count(mesh.points); ++node) {
      const auto [x, y, z] = mesh.points[node];
      if (x == 0 || x == 2 || y == 0 || y == 1 || (is_solid(kind) && (z == 0 || z == 0.5)))
        expected.push_back(node);
    }
    std::set<Index> found;
    for (const Mark& side : free_sides(mesh, body(mesh)))
      for_each_node(mesh.elements, side, [&](Index node) { found.insert(node); });
    EXPECT_EQ(std::vector(found.begin(), found.end()), expected) << traits(kind).name;
  }
}

TEST(Geometry, LocatingGivesTheNearestPointAndItsWeights) {
  for (const Kind kind : all_kinds) {
    const Mesh whole = make_box({2, 1, 0.5}, {4, 4, 2}, kind);
    const Mesh mesh = order_for_locality(whole, body(whole)).mesh;
    for (const Vec3 point : {Vec3{0.77, 0.31, 0.2}, Vec3{2.5, 0.4, 0.1}, Vec3{-1, -1, -1}, Vec3{1, 0.5, 0}}) {
      const Location found = locate(mesh, point, [](Index /*element*/) { return true; });
      EXPECT_NEAR(found.distance, mesh.bounds().distance(point), 1e-12) << traits(kind).name;
      Vec3 interpolated;
      const std::span<const Index> nodes = mesh.elements.nodes(found.element);
      for (int k = 0; k < count(nodes); ++k) interpolated += found.weights[k] * mesh.points[nodes[k]];
      EXPECT_NEAR(norm(interpolated - point), found.distance, 1e-12) << traits(kind).name;
    }
  }
}

TEST(Geometry, ReorderingKeepsTheChosenElementsAndTheirIds) {
  Mesh mesh = distorted_box(Kind::wedge);
  add_group(mesh, "half", [](Vec3 p) { return p.x < 1; });
  const Reordered ordered = order_for_locality(mesh, mesh.groups.back().elements);
  EXPECT_EQ(count(ordered.mesh.points), 3 * 5 * 3);
  ASSERT_EQ(ordered.mesh.elements.size(), 32);
  for (Index e = 0; e < 32; ++e) {
    const Index old = ordered.old_element[e];
    EXPECT_EQ(ordered.mesh.elements.ids[e], mesh.elements.ids[old]);
    EXPECT_EQ(select(ordered.mesh.node_ids, ordered.mesh.elements.nodes(e)),
              select(mesh.node_ids, mesh.elements.nodes(old)));
    EXPECT_EQ(ElementGeometry(ordered.mesh, e).centre(), ElementGeometry(mesh, old).centre());
  }
}

}  // namespace
}  // namespace wetout::test
