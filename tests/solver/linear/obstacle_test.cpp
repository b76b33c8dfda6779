#include "solver/linear/obstacle.hpp"

#include <gtest/gtest.h>

#include <numbers>

#include "solver/linear/regions.hpp"
#include "support/environment.hpp"
#include "support/operators.hpp"

namespace wetout::test {
namespace {

/// A heap in the middle of a grid whose every node takes up 1 spreads into a disc of that area.
void expect_heap_to_spread_into_a_disc(const Communicator& comm, double heap) {
  constexpr Index side = 201;
  constexpr Index middle = side / 2;
  Operator matrix = distribute_graph(comm, executor(), triangle_grid(side));
  const auto first = static_cast<Index>(IndexMap(comm, matrix.owned).first());
  Hierarchy hierarchy(comm, executor(), matrix);
  Obstacle obstacle(comm, executor(), hierarchy);
  std::vector<float> values(matrix.owned);
  for (Index row = 0; row < matrix.owned; ++row)
    values[row] = first + row == middle * side + middle ? static_cast<float>(heap) : -1;
  executor().copy(obstacle.source().data(), values.data(), values.size() * sizeof(float));
  obstacle.relax();
  executor().copy(values.data(), obstacle.answer().data(), values.size() * sizeof(float));

  const double radius = std::sqrt(heap * std::numbers::sqrt3 / 2 / std::numbers::pi);
  for (Index row = 0; row < matrix.owned; ++row) {
    const Index i = (first + row) / side - middle;
    const Index j = (first + row) % side - middle;
    const double distance = std::sqrt(i * i + j * j - i * j);
    if (std::abs(distance - radius) > 0.1 * radius + 1)
      EXPECT_EQ(values[row] > 0, distance < radius) << i << ' ' << j;
  }
}

TEST(Obstacle, AHeapSpreadsIntoADisc) {
  for (const double heap : {30, 1000, 15'000}) expect_heap_to_spread_into_a_disc(alone(), heap);
}

TEST(RanksObstacle, AHeapSpreadsIntoADisc) {
  for (const double heap : {30, 15'000}) expect_heap_to_spread_into_a_disc(world(), heap);
}

TEST(RanksRegions, AGapOfOneLineSplitsAGridInTwo) {
  constexpr Index side = 40;
  Operator matrix = distribute_graph(world(), executor(), triangle_grid(side));
  const auto first = static_cast<Index>(IndexMap(world(), matrix.owned).first());
  RowSet members(executor(), matrix.size());
  std::vector<GlobalIndex> keys(matrix.size());
  for (Index row = 0; row < matrix.owned; ++row) {
    keys[row] = first + row;
    if (keys[row] % side != 10) members.insert({row, row + 1});
  }
  Array<GlobalIndex> labels(executor(), keys);
  matrix.halo.forward(members);
  matrix.halo.forward(labels);
  label_regions(world(), executor(), matrix, members, labels);
  keys = labels.download();
  for (Index row = 0; row < matrix.owned; ++row) {
    const Index column = (first + row) % side;
    EXPECT_EQ(keys[row], column < 10 ? 0 : column == 10 ? no_region : 11);
  }
}

}  // namespace
}  // namespace wetout::test
