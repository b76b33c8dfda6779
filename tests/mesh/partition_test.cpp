#include "mesh/partition.hpp"

#include <gtest/gtest.h>

#include <csignal>
#include <numeric>

#include "mesh/bisection.hpp"
#include "mesh/subdomain.hpp"
#include "solver/flow/fill_partition.hpp"
#include "support/molds.hpp"

namespace wetout::test {
namespace {

TEST(Partition, PartsGetTheirSharesOfTheWeight) {
  const ClusterGraph graph = make_cluster_graph(plate(Kind::triangle, 100), 2000);
  std::vector<Index> weights(graph.size(), 1);
  std::fill_n(weights.begin(), graph.size() / 4, 5);
  const std::vector<double> shares{0.7, 0.2, 0.1};
  const std::vector<int> parts = partition_clusters(graph, shares, weights);
  std::array<double, 3> loads{};
  for (Index cluster = 0; cluster < graph.size(); ++cluster) loads[parts[cluster]] += weights[cluster];
  for (int part = 0; part < 3; ++part) EXPECT_NEAR(loads[part] / (2 * graph.size()), shares[part], 0.03);
}

ClusterGraph small_graph() { return make_cluster_graph(make_box({1, 1, 0}, {30, 15, 1}, Kind::quad), 2000); }

TEST(Partition, TinySharesLeaveNoPartEmptyAndTheOutputClean) {
  const ClusterGraph graph = small_graph();
  testing::internal::CaptureStdout();
  const std::vector<int> parts =
      partition_clusters(graph, std::vector{1e5, 1.0, 1.0, 1e-60}, std::vector<Index>(graph.size(), 1));
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "");
  for (int part = 0; part < 4; ++part) EXPECT_GT(std::ranges::count(parts, part), 0);
}

TEST(Partition, WeightsMayAddUpToMoreThan32Bits) {
  const ClusterGraph graph = small_graph();
  const std::vector<int> parts =
      partition_clusters(graph, std::vector{1.0, 1.0}, std::vector<Index>(graph.size(), 6'000'000));
  EXPECT_NEAR(static_cast<double>(std::ranges::count(parts, 0)) / graph.size(), 0.5, 0.03);
}

TEST(Partition, ASignalsHandlerKeepsItsFlags) {
  struct sigaction own{};
  own.sa_handler = [](int /*signal*/) {};
  own.sa_flags = SA_RESTART;
  struct sigaction usual{};
  sigaction(SIGTERM, &own, &usual);
  const ClusterGraph graph = small_graph();
  partition_clusters(graph, std::vector{1.0, 1.0}, std::vector<Index>(graph.size(), 1));
  sigaction(SIGTERM, &usual, &own);
  EXPECT_EQ(own.sa_flags & (SA_RESTART | SA_RESETHAND), SA_RESTART);
}

TEST(Partition, BisectionCutsAGridIntoSquaresOrStrips) {
  const std::vector<Vec3> points = make_box({0, 1, 2}, {1, 11, 23}, Kind::hex).points;
  const std::vector<Index> ones(points.size(), 1);
  for (const auto& [in_strips, size] :
       {std::pair(false, Vec3{0, 5 / 11.0, 10 / 23.0}), {true, {0, 1, 4 / 23.0}}}) {
    const std::vector<int> parts = bisect(points, ones, std::vector(8, 1.0), in_strips);
    std::array<Box, 8> boxes;
    for (Index node = 0; node < count(points); ++node) boxes[parts[node]].include(points[node]);
    for (const Box& box : boxes) EXPECT_LT(norm(box.high - box.low - size), 1e-12);
  }
}

TEST(Partition, BisectionFollowsWeightsAndShares) {
  const std::vector<Vec3> points = plate(Kind::quad, 40).points;
  std::vector<Index> weights;
  for (const Vec3 point : points) weights.push_back(point.y < 0.1 ? 5 : 1);
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  const std::vector<double> shares{0.5, 0.1, 0.15, 0.05, 0.2};
  const std::vector<int> parts = bisect(points, weights, shares, false);
  std::array<double, 5> loads{};
  for (Index node = 0; node < count(points); ++node) loads[parts[node]] += weights[node];
  for (int part = 0; part < 5; ++part) EXPECT_NEAR(loads[part], shares[part] * total, 6);
}

TEST(Partition, ClustersAreJoinedWhereTheyShareElements) {
  // Each cluster is one line of nodes across the plate.
  const ClusterGraph graph = make_cluster_graph(make_box({1, 1, 0}, {2, 4, 1}, Kind::quad), 3);
  EXPECT_EQ(graph.offsets, (std::vector{0, 1, 3, 4}));
  EXPECT_EQ(graph.neighbours, (std::vector{1, 0, 2, 1}));
  EXPECT_EQ(graph.contacts, std::vector(4, 6));  // four quadrilaterals and two boundary lines
}

TEST(Partition, SubdomainsOwnEachNodeAndElementOnce) {
  for (const Index along : {2, 30}) {
    LabelledMesh whole{plate(Kind::wedge, along), {}, {}};
    whole.element_labels.assign(whole.mesh.elements.ids.begin(), whole.mesh.elements.ids.end());
    whole.node_labels.assign(whole.mesh.node_ids.begin(), whole.mesh.node_ids.end());
    const Splitter splitter(
        whole, partition_for_fill(whole, std::vector(2000, Section{{Fabric{}}}), std::vector(5, 1.0)).rank,
        5);
    std::vector<Id> nodes;
    std::vector<Id> elements;
    for (int part = 0; part < 5; ++part) {
      const Subdomain piece = splitter.extract(part);
      nodes.insert(nodes.end(), piece.mesh.node_ids.begin(), piece.mesh.node_ids.begin() + piece.owned());
      for (Index e = 0; e < piece.mesh.elements.size(); ++e) {
        elements.push_back(piece.mesh.elements.ids[e]);
        const Index original = piece.element_labels[e] - 1;
        EXPECT_EQ(select(piece.mesh.points, piece.mesh.elements.nodes(e)),
                  select(whole.mesh.points, whole.mesh.elements.nodes(original)));
      }
    }
    for (int part = 0; part < 5; ++part) {
      const Subdomain piece = splitter.extract(part);
      for (Index k = 0; k < count(piece.ghosts); ++k)
        EXPECT_EQ(nodes[piece.ghosts[k]], piece.node_labels[piece.owned() + k]);
    }
    std::ranges::sort(nodes);
    std::ranges::sort(elements);
    EXPECT_EQ(nodes, whole.mesh.node_ids);
    EXPECT_EQ(elements, whole.mesh.elements.ids);
  }
}

}  // namespace
}  // namespace wetout::test
