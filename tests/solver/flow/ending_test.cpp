#include <gtest/gtest.h>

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
  const std::string sensors = "[[sensor]]\nname = 'near'\nat = [0.303, 0.2, 0.001]\n[[sensor]]\nname = 'far'\nat = [0.7, 0.2, 0]\n";
  const Result result = fill_mold({plate(Kind::triangle, 100), vacuum + fabric + gate("left") + sensors + "[run]\nend_time = '15 min'"});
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

TEST(Ending, ARegionThatNoGateReachesIsReportedDry) {
  Mold mold{plate(Kind::triangle, 20), fabric + gate("left") + vent("right")};
  const Mesh island = make_box({0.2, 0.5, 0}, {4, 4, 1}, Kind::quad);
  const Index first = count(mold.mesh.points);
  for (const Vec3 point : island.points) {
    mold.mesh.points.push_back(point + Vec3{2, 0, 0});
    mold.mesh.node_ids.push_back(count(mold.mesh.points));
  }
  for (const Index e : island.groups.back().elements) {
    std::vector<Index> nodes;
    for (const Index node : island.elements.nodes(e)) nodes.push_back(first + node);
    mold.mesh.groups.back().elements.push_back(mold.mesh.elements.size());
    mold.mesh.elements.add(Kind::quad, 1000 + e, nodes);
  }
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
  Mold mold{plate(Kind::triangle, 40), preform(Kind::triangle, "body", 1e-9, 1e-10, 150) + gate("left") + vent("slot")};
  add_group(mold.mesh, "slot", [](Vec3 p) { return p.x > 0.5 && p.x < 0.525; });
  const Result result = fill_mold(mold);
  EXPECT_EQ(result.outcome.status, Status::stalled);
  EXPECT_NEAR(result.outcome.filled_fraction, 0.5125, 0.001);
  EXPECT_EQ(count(result.outcome.dry_spots), 1);
  expect_resin_conserved(result.outcome);
  for (Index node = 0; node < count(result.points); ++node) EXPECT_EQ(std::isnan(result.arrival[node]), result.points[node].x > 0.51);
}

TEST(Ending, AVentAlongTheWholeBoundaryLosesResinAndFillsTheCorners) {
  for (const Kind kind : {Kind::triangle, Kind::quad}) {
    Mold mold{plate(kind, 40), fabric + gate("middle") + vent("boundary")};
    add_group(mold.mesh, "middle", [](Vec3 p) { return norm(p - Vec3{0.5, 0.25, 0}) < 0.04; });
    const Result result = fill_mold(mold);
    const Model model = make_model(alone(), mold);
    EXPECT_EQ(result.outcome.status, Status::filled);
    // After the fabric, the vent's own nodes in the corners are left to fill: at most three in each.
    const double after_fabric = result.outcome.end_time - one_solve_fill_time(model);
    EXPECT_GT(after_fabric, 0);
    EXPECT_LT(after_fabric, 12 * (pores / 1600) / (result.outcome.injected / result.outcome.end_time));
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
  const Outcome outcome = fill_mold({plate(Kind::quad, 90), vacuum + fabric + gate("left", 4e5) + gate("right", 1e5)}).outcome;
  EXPECT_NEAR(outcome.end_time / (2500.0 / 9), 1, 0.005);
  EXPECT_NEAR(outcome.last_filled.value_or(Vec3{}).x, 2.0 / 3, 0.012);
  EXPECT_NEAR(outcome.gate_volumes[0] / pores, 2.0 / 3, 0.005);
  EXPECT_NEAR(outcome.gate_volumes[1] / pores, 1.0 / 3, 0.005);
}

TEST(Ending, MoldsOfOneCellEnd) {
  const Mesh cell = make_box({1, 0.5, 0}, {1, 1, 1}, Kind::quad);
  EXPECT_NEAR(fill_mold({cell, vacuum + fabric + gate("left")}).outcome.end_time, 2500, 0.1);
  EXPECT_NEAR(fill_mold({cell, fabric + gate("left") + vent("right")}).outcome.end_time, 2500, 0.1);
  const Outcome all_gate = fill_mold({cell, vacuum + fabric + gate("body")}).outcome;
  EXPECT_EQ(all_gate.status, Status::filled);
  EXPECT_EQ(all_gate.end_time, 0);
}

}  // namespace
}  // namespace wetout::test
