#include "mesh/partition.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "mesh/subdomain.hpp"
#include "support/molds.hpp"

namespace wetout::test {
namespace {

TEST(Partition, PartsGetTheirShares) {
  const Mesh mesh = plate(Kind::triangle, 100);
  const std::vector<int> parts = partition_nodes(mesh, {{7, 2, 1}, 1, {}});
  for (const auto& [part, share] : {std::pair(0, 0.7), std::pair(1, 0.2), std::pair(2, 0.1)}) {
    EXPECT_NEAR(static_cast<double>(std::ranges::count(parts, part)) / count(parts), share, 0.03);
  }
}

TEST(Partition, EachKindOfWorkIsSharedOut) {
  const Mesh mesh = plate(Kind::triangle, 100);
  Balance balance{{1, 1, 1, 1}, 2, {}};
  for (const Vec3 point : mesh.points) balance.weights.insert(balance.weights.end(), {point.x < 0.2 ? 1 : 0, point.x < 0.2 ? 0 : 1});
  const std::vector<int> parts = partition_nodes(mesh, balance);
  std::array<int, 4> near_the_gate{};
  for (Index node = 0; node < count(parts); ++node) near_the_gate[parts[node]] += mesh.points[node].x < 0.2 ? 1 : 0;
  for (const int nodes : near_the_gate) EXPECT_NEAR(nodes, 20 * 51 / 4.0, 25);
}

TEST(Partition, SubdomainsOwnEachNodeAndElementOnce) {
  for (const Index along : {2, 30}) {
    LabelledMesh whole{plate(Kind::wedge, along), {}, {}};
    whole.element_labels.assign(whole.mesh.elements.ids.begin(), whole.mesh.elements.ids.end());
    whole.node_labels.assign(whole.mesh.node_ids.begin(), whole.mesh.node_ids.end());
    const Splitter splitter(whole, partition_nodes(whole.mesh, {std::vector(5, 1.0), 1, {}}), 5);
    std::vector<Id> nodes;
    std::vector<Id> elements;
    for (int part = 0; part < 5; ++part) {
      const Subdomain piece = splitter.extract(part);
      nodes.insert(nodes.end(), piece.mesh.node_ids.begin(), piece.mesh.node_ids.begin() + piece.owned());
      for (Index e = 0; e < piece.mesh.elements.size(); ++e) {
        elements.push_back(piece.mesh.elements.ids[e]);
        const Index original = piece.element_labels[e] - 1;
        EXPECT_EQ(select(piece.mesh.points, piece.mesh.elements.nodes(e)), select(whole.mesh.points, whole.mesh.elements.nodes(original)));
      }
    }
    for (int part = 0; part < 5; ++part) {
      const Subdomain piece = splitter.extract(part);
      for (Index k = 0; k < count(piece.ghosts); ++k) EXPECT_EQ(nodes[piece.ghosts[k]], piece.node_labels[piece.owned() + k]);
    }
    std::ranges::sort(nodes);
    std::ranges::sort(elements);
    EXPECT_EQ(nodes, whole.mesh.node_ids);
    EXPECT_EQ(elements, whole.mesh.elements.ids);
  }
}

}  // namespace
}  // namespace wetout::test
