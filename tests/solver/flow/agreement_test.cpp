#include <gtest/gtest.h>

#include <unordered_map>

#include "support/comparison.hpp"

namespace wetout::test {
namespace {

void expect_same_fill(const Result& result, const Result& reference, const Communicator& comm) {
  const Outcome& found = result.outcome;
  const Outcome& expected = reference.outcome;
  EXPECT_EQ(found.status, expected.status);
  EXPECT_NEAR(found.end_time / expected.end_time, 1, 1e-4);
  EXPECT_NEAR(found.in_mold / expected.in_mold, 1, 1e-4);
  EXPECT_NEAR(found.injected / expected.injected, 1, 1e-4);
  EXPECT_EQ(found.dry_spots.size(), expected.dry_spots.size());
  EXPECT_EQ(std::pair(found.nodes, found.elements), std::pair(expected.nodes, expected.elements));
  for (int s = 0; s < count(expected.sensor_arrivals); ++s) {
    EXPECT_NEAR(found.sensor_arrivals[s].value_or(0), expected.sensor_arrivals[s].value_or(0),
                0.01 * expected.end_time);
  }
  std::unordered_map<Id, float> arrival;
  for (Index node = 0; node < count(reference.ids); ++node)
    arrival[reference.ids[node]] = reference.arrival[node];
  double squares = 0;
  for (Index node = 0; node < count(result.ids); ++node) {
    const float other = arrival.at(result.ids[node]);
    EXPECT_EQ(std::isnan(result.arrival[node]), std::isnan(other));
    if (!std::isnan(other)) squares += std::pow((result.arrival[node] - other) / expected.end_time, 2);
  }
  EXPECT_LT(std::sqrt(comm.combine(squares) / static_cast<double>(found.nodes)), 0.003);
}

Result on_one_cpu_thread(const Mold& mold) { return fill_mold(mold, alone(), *make_cpu_executor(1)); }

void expect_same_on_any_ranks(const Mold& mold) {
  const Result reference = on_one_cpu_thread(mold);
  for (const int ranks : {1, 2, 3, 4, 7}) {
    SCOPED_TRACE(std::to_string(ranks) + " ranks");
    on_ranks(ranks,
             [&](const Communicator& comm) { expect_same_fill(fill_mold(mold, comm), reference, comm); });
  }
}

// At ratio 100 edges flip across several subdomains, and the fill time shows it if they do so differently.
TEST(RanksFill, AnAnisotropicShellAgrees) {
  expect_same_on_any_ranks(random_mold(Kind::triangle, 50, 100, 4));
}

TEST(RanksFill, ASolidAgrees) { expect_same_on_any_ranks(random_mold(Kind::wedge, 24, 10, 2)); }

TEST(RanksFill, AStalledMoldWithVentsAgrees) {
  Mold mold{plate(Kind::quad, 30),
            preform(Kind::quad, "body", 1e-9, 1e-10, 20) + gate("left") + vent("slots")};
  add_group(mold.mesh, "slots",
            [](Vec3 p) { return std::abs(p.x - 0.5) < 0.03 || std::abs(p.x - 0.8) < 0.03; });
  expect_same_on_any_ranks(mold);
}

/// Stacks of several kinds, a hose and a gap, a well, and sensors, on a mesh that each rank refines.
Mold workshop_mold() {
  return {plate(Kind::triangle, 10), R"(
    [[preform]]
    direction = [1, 0, 0]
    plies = [{ thickness = 0.002, porosity = 0.5, permeability = [4e-11, 1e-11, 1e-12], angle = 30, cells = 2 }]
    [[preform]]
    box = [[0, 0, 0], [0.8, 0.4, 0]]
    add = true
    plies = [{ thickness = 0.0006, porosity = 0.9, permeability = 1e-9 }]
    [[preform]]
    at = [0.4, 0.25, 0]
    radius = 0.15
    add = true
    plies = [{ thickness = 0.01, hole_diameter = 0.002, hole_pitch = 0.03 },
             { thickness = 0.001, porosity = 0.5, permeability = 1e-10, cells = 1 }]
    [[runner]]
    points = [[0, 0, 0], [0.6, 0.3, 0]]
    diameter = 0.003
    [[runner]]
    on = "front"
    gap = 0.0003
    [[gate]]
    at = [0.11, 0.33, 0]
    radius = 0.003
    pressure = 1e5
    [[gate]]
    at = [0, 0, 0]
    pressure = 1e5
    [[sensor]]
    name = "under the core"
    at = [0.4, 0.25, 0]
    layer = "bottom"
    )" + vacuum,
          2};
}

TEST(RanksFill, PliesRunnersAndWellsAgree) { expect_same_on_any_ranks(workshop_mold()); }

// Large enough for the ranks to do the refining themselves.
TEST(RanksFill, MeshesRefinedAfterPartitioningAgree) {
  for (const Kind kind : {Kind::triangle, Kind::pyramid}) {
    Mold mold = random_mold(kind, is_solid(kind) ? 22 : 64, 3, 2);
    mold.refine = 1;
    const Result reference = on_one_cpu_thread(mold);
    on_ranks(is_solid(kind) ? 2 : 4,
             [&](const Communicator& comm) { expect_same_fill(fill_mold(mold, comm), reference, comm); });
  }
}

/// One for each effect, on a plate with a dense patch that has a race-track round it.
std::vector<Mold> process_molds(Index along) {
  const std::string fabric = patch("", 1e-10);
  const std::string ringed = fabric + patch("box = [[0.375, 0.125, 0], [0.625, 0.375, 0]]", 1e-8) +
                             patch("box = [[0.4, 0.15, 0], [0.6, 0.35, 0]]", 2e-12);
  std::vector<Mold> molds;
  for (const std::string& text :
       {ringed + gate("left", 2e5) + vent_at("right", 1e5) + "close = { wet = true }\n",
        ringed + vacuum + gate("left") + "flow_rate = 2e-7\n" + gate("back") +
            "hose = { length = 1, diameter = 0.003 }\nopen = { sensor = '0.2' }\n" + sensor(0.2),
        fabric + vacuum + "gravity = [-9, -3, 0]\n" + gate("left", 9e3),
        fabric +
            "compaction = { stress = [0, 1e5], fibre_fraction = [0.42, 0.52] }\n[mold]\nbag_pressure = "
            "1e5\n" +
            gate("left") + "close = { filled = true }\n" + vent("right") +
            "[[runner]]\non = 'front'\ndiameter = 0.002\nopen = { time = 50 }\nclose = { time = 100 }\n"}) {
    molds.push_back({plate(Kind::quad, along), text});
  }
  return molds;
}

/// Events are found to a thousandth of the time, and a front comes to rest gradually.
void expect_same_process(const Outcome& found, const Outcome& expected) {
  EXPECT_EQ(found.status, expected.status);
  EXPECT_NEAR(fill_time(found), fill_time(expected), 0.003 * fill_time(expected));
  EXPECT_NEAR(found.in_mold / expected.in_mold, 1, 0.001);
  EXPECT_NEAR(dry_volume(found), dry_volume(expected), 0.005 * dry_volume(expected));
  EXPECT_EQ(found.dry_spots.size(), expected.dry_spots.size());
  EXPECT_NEAR(found.peak_force, expected.peak_force, 200);
}

TEST(RanksFill, EachEffectOfTheProcessAgrees) {
  for (const Mold& mold : process_molds(40)) {
    SCOPED_TRACE(mold.text);
    const Outcome reference = on_one_cpu_thread(mold).outcome;
    on_ranks(
        4, [&](const Communicator& comm) { expect_same_process(fill_mold(mold, comm).outcome, reference); });
  }
}

TEST(RanksFill, AMeshTooSmallToFeedTheRanksAgrees) {
  for (const Index along : {2, 10}) {
    expect_same_on_any_ranks(
        {plate(Kind::triangle, along), vacuum + gate("left") + preform(Kind::triangle, "body", 1e-10)});
  }
}

TEST(RanksFill, EveryRankHasWetNodesWhileTheFrontIsNearTheGate) {
  const Result result =
      fill_mold({plate(Kind::triangle, 400),
                 vacuum + gate("left") + preform(Kind::triangle, "body", 1e-10) + "[run]\nend_time = 56"},
                world());
  const auto wet = static_cast<double>(std::ranges::count(result.last_frame.fill, 1));
  EXPECT_NEAR(result.outcome.filled_fraction, 0.15, 0.001);
  EXPECT_NEAR(wet * world().size() / world().combine(wet), 1, 0.4);
}

TEST(RanksFill, RepeatsToTheBit) {
  const Mold mold = random_mold(Kind::quad, 40, 10, 0);
  const Result first = fill_mold(mold, world());
  const Result second = fill_mold(mold, world());
  EXPECT_EQ(first.outcome.end_time, second.outcome.end_time);
  EXPECT_EQ(first.arrival, second.arrival);
}

TEST(RanksFillLong, IterationsBarelyGrowWithTheRanks) {
  for (const Mold& mold : {random_mold(Kind::triangle, 300, 1, 0), random_mold(Kind::hex, 80, 1, 0)}) {
    const Result on_all = fill_mold(mold, world());
    if (!world().is_root()) continue;
    const Outcome on_one = on_one_cpu_thread(mold).outcome;
    EXPECT_NEAR(on_all.outcome.end_time / on_one.end_time, 1, 1e-4);
    EXPECT_LE(on_all.outcome.iterations, 13 * on_one.iterations / 10);
    std::cout << "iterations: " << on_one.iterations << " on one rank, " << on_all.outcome.iterations
              << " on all\n";
  }
}

TEST(Threads, DoNotChangeABit) {
  const Mold mold = random_mold(Kind::triangle, 160, 10, 2);
  const Result on_one = on_one_cpu_thread(mold);
  const Result on_two = fill_mold(mold, alone(), *make_cpu_executor(2));
  EXPECT_EQ(on_one.outcome.end_time, on_two.outcome.end_time);
  EXPECT_EQ(on_one.arrival, on_two.arrival);
  const Mold with_air = process_molds(120).front();
  EXPECT_EQ(on_one_cpu_thread(with_air).outcome.in_mold,
            fill_mold(with_air, alone(), *make_cpu_executor(2)).outcome.in_mold);
}

TEST(Gpu, AgreesOnEachEffectOfTheProcessAndRepeatsToTheBit) {
  if (!executor().is_gpu()) GTEST_SKIP() << "it needs WETOUT_TEST_DEVICE=gpu";
  for (Mold& mold : process_molds(120)) {
    SCOPED_TRACE(mold.text);
    const Outcome reference = on_one_cpu_thread(mold).outcome;
    const Outcome outcome = fill_mold(mold).outcome;
    expect_same_process(outcome, reference);
    EXPECT_EQ(fill_mold(mold).outcome.in_mold, outcome.in_mold);
    if (!mold.text.contains("wet = true")) continue;
    mold.text += "[solver]\nproduct = 'cusparse'\n";
    expect_same_process(fill_mold(mold).outcome, reference);
  }
}

TEST(Gpu, AgreesWithTheCpuAndRepeatsToTheBitWithEitherProduct) {
  if (!executor().is_gpu()) GTEST_SKIP() << "it needs WETOUT_TEST_DEVICE=gpu";
  expect_same_fill(fill_mold(workshop_mold()), on_one_cpu_thread(workshop_mold()), alone());
  for (const Kind kind : all_kinds) {
    Mold mold = random_mold(kind, is_solid(kind) ? 40 : 200, 10, 2);
    const Result reference = on_one_cpu_thread(mold);
    for (const char* more : {"[solver]\n", "product = 'cusparse'\n"}) {
      mold.text += more;
      const Result result = fill_mold(mold);
      expect_same_fill(result, reference, alone());
      EXPECT_EQ(fill_mold(mold).arrival, result.arrival);
    }
  }
}

}  // namespace
}  // namespace wetout::test
