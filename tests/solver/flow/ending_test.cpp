#include <gmock/gmock.h>

#include <numeric>

#include "mesh/input_error.hpp"
#include "solver/linear/cg.hpp"
#include "support/molds.hpp"
#include "support/textbook.hpp"

namespace wetout::test {
namespace {

const std::string fabric = preform(Kind::triangle, "body", 1e-10);
constexpr double pores = 1 * 0.5 * 0.003 * 0.5;

void expect_resin_conserved(const Outcome& outcome) {
  EXPECT_NEAR(outcome.injected, outcome.in_mold + outcome.vented, 1e-6 * outcome.injected);
}

TEST(Ending, TheTimeLimitStopsTheFrontWhereItShouldBe) {
  const std::string sensors =
      "[[sensor]]\nname = 'near'\nat = [0.303, 0.2, 0.001]\n[[sensor]]\nname = 'far'\nat = [0.7, 0.2, 0]\n";
  const Result result = fill_mold(
      {plate(Kind::triangle, 100), vacuum + fabric + gate("left") + sensors + "[run]\nend_time = '15 min'"});
  const Outcome& outcome = result.outcome;
  EXPECT_EQ(outcome.status, Status::time_limit);
  EXPECT_EQ(outcome.end_time, 900);
  EXPECT_NEAR(outcome.filled_fraction, 0.6, 0.001);
  EXPECT_FALSE(outcome.time_to_99);
  EXPECT_NEAR(outcome.sensor_arrivals[0].value_or(0), 2500 * 0.303 * 0.303, 2.5);
  EXPECT_FALSE(outcome.sensor_arrivals[1]);
  for (Index node = 0; node < count(result.points); ++node) {
    const double x = result.points[node].x;
    if (std::abs(x - 0.6) > 0.005) EXPECT_EQ(std::isnan(result.arrival[node]), x > 0.6);
    EXPECT_NEAR(result.last_frame.pressure[node], 1e5 * std::max(0.0, 1 - x / 0.6), 2000);
  }
}

TEST(Ending, ALimitJustEitherSideOfTheFillTimeGivesTheRightStatus) {
  const Mold mold{plate(Kind::quad, 40), fabric + gate("left") + vent("right") + "[run]\nend_time = "};
  EXPECT_EQ(fill_mold({mold.mesh, mold.text + "2499.5"}).outcome.status, Status::time_limit);
  const Outcome outcome = fill_mold({mold.mesh, mold.text + "2500.5"}).outcome;
  EXPECT_EQ(outcome.status, Status::filled);
  EXPECT_NEAR(outcome.end_time, 2500, 0.05);
  EXPECT_NEAR(outcome.time_to_99.value_or(0), 2500 * 0.99 * 0.99, 2);
  EXPECT_EQ(outcome.last_filled.value_or(Vec3{}).x, 1);
  EXPECT_NEAR(outcome.in_mold, pores, 1e-5 * pores);
}

TEST(Ending, AtTheLargestRatioOfK1ToK2TheSlowerStillSetsTheTime) {
  for (const Kind kind : {Kind::triangle, Kind::quad}) {
    Mesh mesh = plate(kind, 40);
    jitter(mesh, {0.005, 0.005, 0}, 1);
    const Outcome outcome =
        fill_mold({mesh, vacuum + preform(kind, "body", 1e-6, 1e-10, 90) + gate("left")}).outcome;
    EXPECT_EQ(outcome.status, Status::filled);
    EXPECT_NEAR(outcome.end_time, 2500, 25);
    expect_resin_conserved(outcome);
  }
}

TEST(Ending, AContrastThatRoundingCannotHoldFailsRatherThanLosesResin) {
  Mesh mesh = plate(Kind::triangle, 30);
  add_group(mesh, "dense", [](Vec3 centre) { return centre.x > 0.5; });
  const auto with = [&](double open, double dense) {
    return Mold{mesh, vacuum + preform(Kind::triangle, "body", open) +
                          preform(Kind::triangle, "dense", dense) + gate("left")};
  };
  const Outcome outcome = fill_mold(with(1e-7, 1e-19)).outcome;
  EXPECT_NEAR(outcome.end_time, 0.05 * 0.125 / 1e-19 / 1e5, 0.005 * outcome.end_time);
  EXPECT_NEAR(outcome.filled_fraction, 1, 1e-4);
  try {
    EXPECT_NEAR(fill_mold(with(1e-3, 1e-20)).outcome.filled_fraction, 1, 0.021);
  } catch (const NoConvergence& failure) {
    EXPECT_THAT(failure.what(), testing::HasSubstr("extreme permeabilities"));
  }
}

TEST(GpuMemory, TooLittleIsNamedAndAFillWorksOnceThereIsMore) {
  Executor& exec = executor();
  if (!exec.launcher().gpu) GTEST_SKIP() << "it needs WETOUT_TEST_DEVICE=gpu";
  const Mold mold{plate(Kind::triangle, 1000), vacuum + fabric + gate("left")};
  std::vector<Array<std::byte>> hog;
  for (const std::size_t bytes : {1 << 30, 1 << 25}) {
    EXPECT_THROW(while (true) hog.emplace_back(exec, bytes), std::runtime_error);
  }
  hog.pop_back();  // so that it fails part of the way
  EXPECT_THAT([&] { fill_mold(mold); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("too little free memory")));
  hog.clear();
  EXPECT_NEAR(fill_mold(mold).outcome.end_time, 2500, 0.5);
}

/// Adds a plate of 0.2 x 0.5 m at x = 2, whose groups' names start with "island ".
void add_island(Mesh& mesh) {
  const Mesh island = make_box({0.2, 0.5, 0}, {4, 4, 1}, Kind::quad);
  const Index first_node = count(mesh.points);
  for (const Vec3 point : island.points) {
    mesh.points.push_back(point + Vec3{2, 0, 0});
    mesh.node_ids.push_back(count(mesh.points));
  }
  for (Group group : island.groups) {
    for (Index& e : group.elements) e += mesh.elements.size();
    mesh.groups.push_back({"island " + group.name, 50 + group.number, group.dimension, group.elements});
  }
  for (Index e = 0; e < island.elements.size(); ++e) {
    std::vector<Index> nodes;
    for (const Index node : island.elements.nodes(e)) nodes.push_back(first_node + node);
    mesh.elements.add(island.elements.kinds[e], 1000 + e, nodes);
  }
}

TEST(Ending, ASeparatePartWithItsOwnGateAndVentChangesNothing) {
  Mold mold{plate(Kind::triangle, 20), fabric + preform(Kind::quad, "island body", 1e-9) + gate("left") +
                                           vent("right") + gate("island left") + vent("island right")};
  add_island(mold.mesh);
  const Outcome outcome = fill_mold(mold).outcome;
  EXPECT_NEAR(outcome.end_time, 2500, 1);
  EXPECT_NEAR(outcome.vent_volumes[0], 0, 0.01 * pores);
  EXPECT_NEAR(outcome.vent_volumes[1], 1e-9 * 0.0015 * 1e6 / 0.2 * (outcome.end_time - 10), 0.01 * pores);
}

TEST(Ending, ARegionThatNoGateReachesIsReportedDry) {
  Mold mold{plate(Kind::quad, 20),
            fabric + preform(Kind::quad, "island body", 1e-10) + gate("left") + vent("right")};
  add_island(mold.mesh);
  const Outcome outcome = fill_mold(mold).outcome;
  EXPECT_EQ(outcome.status, Status::stalled);
  EXPECT_NEAR(outcome.end_time, 2500, 1);
  EXPECT_NEAR(outcome.filled_fraction, 1 / 1.2, 1e-5);
  ASSERT_EQ(count(outcome.dry_spots), 1);
  EXPECT_NEAR(outcome.dry_spots[0].volume, 0.2 * pores, 1e-12);
  EXPECT_LT(norm(outcome.dry_spots[0].centre - Vec3{2.1, 0.25, 0}), 1e-9);
}

TEST(Ending, AVentRightAcrossTheMoldStallsTheFront) {
  // At this angle edges flip over several cells, and none may jump the vent.
  Mold mold{plate(Kind::triangle, 40),
            preform(Kind::triangle, "body", 1e-9, 1e-10, 150) + gate("left") + vent("slot")};
  add_group(mold.mesh, "slot", [](Vec3 p) { return p.x > 0.5 && p.x < 0.525; });
  const Result result = fill_mold(mold);
  EXPECT_EQ(result.outcome.status, Status::stalled);
  EXPECT_NEAR(result.outcome.filled_fraction, 0.5125, 0.001);
  EXPECT_EQ(count(result.outcome.dry_spots), 1);
  expect_resin_conserved(result.outcome);
  for (Index node = 0; node < count(result.points); ++node)
    EXPECT_EQ(std::isnan(result.arrival[node]), result.points[node].x > 0.51);
}

TEST(Ending, AVentAlongTheWholeBoundaryLosesResinAndFillsTheCorners) {
  for (const Kind kind : {Kind::triangle, Kind::quad}) {
    Mold mold{plate(kind, 40), fabric + gate("middle") + vent("boundary")};
    add_group(mold.mesh, "middle", [](Vec3 p) { return norm(p - Vec3{0.5, 0.25, 0}) < 0.04; });
    const Result result = fill_mold(mold);
    const Model model = make_model(alone(), mold);
    EXPECT_EQ(result.outcome.status, Status::filled);
    EXPECT_NEAR(result.outcome.end_time / one_solve_fill_time(model), 1, 1e-3);
    EXPECT_GT(result.outcome.vented, pores);
    expect_resin_conserved(result.outcome);
    EXPECT_EQ(std::ranges::min(result.last_frame.fill), 1);
    const TextbookFill textbook = fill_node_by_node(model);
    const auto expected = [&](Index node) {
      return model.subdomain.node_labels[node] == no_port ? textbook.arrival[node] : result.arrival[node];
    };
    EXPECT_LT(arrival_errors(result, expected).rms, 0.003);
  }
}

TEST(Ending, AFrontThatVentsStarveComesToRest) {
  const Mesh strip = make_box({1, 0.05, 0}, {200, 10, 1}, Kind::triangle);
  const Outcome outcome = fill_mold({strip, fabric + gate("left") + vent("front") + vent("back")}).outcome;
  EXPECT_EQ(outcome.status, Status::stalled);
  // The flow falls by e for each width / pi, and the front rests at a millionth of it.
  EXPECT_NEAR(outcome.filled_fraction, 0.05 * std::log(1e6) / M_PI, 0.04);
  expect_resin_conserved(outcome);
}

TEST(Ending, GatesAtTwoPressuresMeetWhereTheirFrontsDo) {
  const Outcome outcome =
      fill_mold({plate(Kind::quad, 90), vacuum + fabric + gate("left", 4e5) + gate("right", 1e5)}).outcome;
  EXPECT_NEAR(outcome.end_time / (2500.0 / 9), 1, 0.005);
  EXPECT_NEAR(outcome.last_filled.value_or(Vec3{}).x, 2.0 / 3, 0.012);
  EXPECT_NEAR(outcome.gate_volumes[0] / pores, 2.0 / 3, 0.005);
  EXPECT_NEAR(outcome.gate_volumes[1] / pores, 1.0 / 3, 0.005);
}

TEST(Ending, AFastZoneFeedsOneThatIsUpToTenMillionTimesSlower) {
  for (const double slow : {3e-12, 1e-12, 1e-14}) {
    for (const std::string& air : {vacuum, vent("right")}) {
      Mold mold{plate(Kind::quad, 60),
                air + gate("left") + preform(Kind::quad, "body", 1e-7) + preform(Kind::quad, "slow", slow)};
      add_group(mold.mesh, "slow", [](Vec3 p) { return p.x > 0.5; });
      const Outcome outcome = fill_mold(mold).outcome;
      EXPECT_EQ(outcome.status, Status::filled);
      EXPECT_NEAR(outcome.end_time / (0.05 * (0.375 / 1e-7 + 0.125 / slow) / 1e5), 1, 1e-4) << slow;
    }
  }
}

TEST(Ending, AChannelThatPassesMostOfTheResinDoesNotStallTheFabricBesideIt) {
  for (const std::string& outlet : {vacuum + gate("end", 9e4), vent("end")}) {
    Mold mold{plate(Kind::quad, 40), outlet + gate("start") + preform(Kind::quad, "body", 1e-13) +
                                         preform(Kind::quad, "channel", 1e-6)};
    add_group(mold.mesh, "channel", [](Vec3 p) { return p.y < 0.05; });
    add_group(mold.mesh, "start", [](Vec3 p) { return p.y < 0.05 && p.x < 0.025; });
    add_group(mold.mesh, "end", [](Vec3 p) { return p.y < 0.025 && p.x > 0.975; });
    const Outcome outcome = fill_mold(mold).outcome;
    EXPECT_EQ(outcome.status, Status::filled);
    EXPECT_NEAR(outcome.end_time / one_solve_fill_time(make_model(alone(), mold)), 1, 1e-3);
  }
}

// Next to the vent this fabric leaves a corner with almost no pressure, which negative conductances drain.
TEST(Ending, ASolidWithAStarvedCornerEndsWithTheResinThatItsLastFrameShows) {
  for (const Kind kind : {Kind::tet, Kind::hex}) {
    double last_fraction = 0.8;
    for (const Index along : {24, 48}) {
      const Mesh mesh = make_box({1, 0.5, 0.1}, {along, along / 2, 2}, kind);
      const Result result =
          fill_mold({mesh, gate("left") + vent("right") + preform(kind, "body", 1e-8, 1e-10, 135)});
      const double shown =
          std::inner_product(result.pores.begin(), result.pores.end(), result.last_frame.fill.begin(), 0.0);
      EXPECT_NEAR(result.outcome.filled_fraction, shown / 0.025, 0.002);
      EXPECT_GT(result.outcome.filled_fraction, std::exchange(last_fraction, result.outcome.filled_fraction));
      expect_resin_conserved(result.outcome);
    }
  }
}

TEST(Ending, AVentGivesBackWhatNegativeConductancesDrewFromIt) {
  Mesh mesh = make_box({0.3, 0.3, 0.2}, {6, 6, 5}, Kind::tet);
  jitter(mesh, {0.012, 0.012, 0.01}, 1);
  const std::string text =
      gate("top") + "[[preform]]\npermeability = [1e-10, 1e-10, 1e-12]\nnormal = [0, 0, 1]\nporosity = 0.5\n";
  const Outcome outcome = fill_mold({mesh, text + vent("bottom")}).outcome;
  EXPECT_EQ(outcome.status, Status::filled);
  EXPECT_NEAR(outcome.end_time, 10'000, 100);
  EXPECT_NEAR(outcome.in_mold, 0.009, 1e-6);
  expect_resin_conserved(outcome);
}

TEST(Ending, MoldsOfOneCellEnd) {
  const Mesh cell = make_box({1, 0.5, 0}, {1, 1, 1}, Kind::quad);
  EXPECT_NEAR(fill_mold({cell, vacuum + fabric + gate("left")}).outcome.end_time, 2500, 0.1);
  EXPECT_NEAR(fill_mold({plate(Kind::quad, 2), fabric + gate("left") + vent("right")}).outcome.end_time, 2500,
              0.1);
  EXPECT_THROW(fill_mold({cell, fabric + gate("left") + vent("right")}), InputError);
  const Outcome all_gate = fill_mold({cell, vacuum + fabric + gate("body")}).outcome;
  EXPECT_EQ(all_gate.status, Status::filled);
  EXPECT_EQ(all_gate.end_time, 0);
}

}  // namespace
}  // namespace wetout::test
