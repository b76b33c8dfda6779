#include "postprocess/study/partition_study.hpp"

#include <gmock/gmock.h>

#include <set>

#include "postprocess/study/part_colours.hpp"
#include "postprocess/study/pictures.hpp"
#include "support/molds.hpp"

namespace wetout::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

constexpr Index columns = 12, rows = 5;

/// The pattern of the nine-point stencil, with its diagonal.
Csr grid() {
  Csr matrix;
  for (Index node = 0; node < columns * rows; ++node) {
    for (Index other = 0; other < columns * rows; ++other) {
      if (std::abs(node % columns - other % columns) <= 1 && std::abs(node / columns - other / columns) <= 1)
        matrix.columns.push_back(other);
    }
    matrix.starts.push_back(count(matrix.columns));
  }
  return matrix;
}

std::vector<int> strips(int width) {
  std::vector<int> parts;
  for (Index node = 0; node < columns * rows; ++node) parts.push_back(node % columns / width);
  return parts;
}

TEST(PartitionStudy, StripsSendOneColumnToEachNeighbour) {
  const PartitionStudy study = study_partition(grid(), strips(4), 3);
  EXPECT_THAT(study.parts, ElementsAre(FieldsAre(4 * rows, rows, 1), FieldsAre(4 * rows, 2 * rows, 2),
                                       FieldsAre(4 * rows, rows, 1)));
  EXPECT_THAT(study.messages, ElementsAre(FieldsAre(0, 1, rows), FieldsAre(1, 0, rows), FieldsAre(1, 2, rows),
                                          FieldsAre(2, 1, rows)));
  EXPECT_EQ(study.edge_cut, 2 * (3 * rows - 2));
  EXPECT_EQ(study.bytes_per_exchange(), 4 * rows * 8);
  EXPECT_EQ(study.imbalance(), 0);
  for (Index node = 0; node < columns * rows; ++node)
    EXPECT_EQ(study.is_sent[node], (std::set{3, 4, 7, 8}.contains(node % columns))) << node;
}

TEST(PartitionStudy, AnEmptyPartCountsInTheMean) {
  const PartitionStudy study = study_partition(grid(), strips(6), 3);
  EXPECT_THAT(study.parts[2], FieldsAre(0, 0, 0));
  EXPECT_DOUBLE_EQ(study.imbalance(), 0.5);
}

TEST(PartitionStudy, StripsThatFillInTurnWorkHalfTheTime) {
  PartitionStudy study = study_partition(grid(), strips(4), 3);
  study.moments = {{0, {0, 0, 0}}, {1, {20, 0, 0}}, {2, {20, 20, 0}}};
  EXPECT_DOUBLE_EQ(study.wet_balance(), 0.5);
}

TEST(PartitionStudy, NeighboursDifferInColour) {
  std::vector<int> part_of_node(columns * rows);
  std::ranges::iota(part_of_node, 0);
  const PartitionStudy study = study_partition(grid(), part_of_node, columns * rows);
  const std::vector<Colour> tints = colour_parts(study);
  for (const PartitionStudy::Message& message : study.messages)
    EXPECT_NE(tints[message.from], tints[message.to]);
}

/// What does not depend on how the nodes are numbered: each cell's corners, with their ports and parts.
auto cells_of(const Communicator& comm, const Mold& mold) {
  const Model model = make_model(comm, mold);
  std::vector<int> parts;
  for (Index node = 0; node < model.subdomain.owned(); ++node)
    parts.push_back(model.subdomain.mesh.points[node].x > 0.4);
  const Scene scene = collect_scene(comm, model, "plate", parts);
  EXPECT_EQ(scene.gates, 1);
  using Corner = std::tuple<double, double, double, int, int>;
  std::multiset<std::set<Corner>> cells;
  for (Index cell = 0; cell < scene.mesh.elements.size(); ++cell) {
    std::set<Corner> corners;
    for (const Index node : scene.mesh.elements.nodes(cell)) {
      const Vec3 at = scene.mesh.points.at(node);
      corners.emplace(at.x, at.y, at.z, scene.ports.at(node), scene.parts.at(node));
    }
    cells.insert(corners);
  }
  return cells;
}

TEST(RanksScene, IsTheSameAsOnOneRank) {
  // The smaller plate has six nodes, so that of seven ranks some own nothing.
  for (const Index along : {2, 24}) {
    const Mold mold{plate(Kind::quad, along),
                    vacuum + gate("left") + vent("right") + preform(Kind::quad, "body", 1e-10)};
    const auto whole = cells_of(alone(), mold);
    const auto collected = cells_of(world(), mold);
    EXPECT_EQ(count(whole), along * along / 2);
    EXPECT_TRUE(world().is_root() ? collected == whole : collected.empty());
  }
}

}  // namespace
}  // namespace wetout::test
