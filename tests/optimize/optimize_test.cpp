#include <gtest/gtest.h>

#include "solver/flow/estimate.hpp"
#include "src/case/build_model.hpp"
#include "src/optimize/new_case.hpp"
#include "src/optimize/optimum.hpp"
#include "support/molds.hpp"

namespace wetout::test {
namespace {

using namespace optimize;

constexpr double radius = 0.005;

Case case_of(const Mold& mold) {
  return parse_case(
      "[mesh]\nfile = 'given'\nunit = 'm'\n[resin]\n" + mold.resin + "\n" + vacuum + gate("left") + mold.text,
      "test.toml", {});
}

Case stiffened_panel() {
  return load_case(alone(), WETOUT_INPUTS "/stiffened_panel.toml", {"vent[0].pressure=0"});
}

Request gates(int how_many) { return {how_many, Objective::time, {}, radius}; }

/// With real gates in a mesh of their own, and none of the search's responses.
double fill_time_with(const Case& input, const Mesh& mesh, const std::vector<Vec3>& places) {
  Model model = whole_model(with_ports(input, gates(count(places)), places, {}), mesh);
  return estimate_fill(alone(), executor(), model).fill_time.value_or(never);
}

TEST(Optimize, ForecastsAreTheFillTimesOfRealGates) {
  const std::string plies = R"([[preform]]
    plies = [{ thickness = 0.002, porosity = 0.5, permeability = 2e-11, cells = 2 },
             { thickness = 0.001, porosity = 0.8, permeability = 1e-9 }])";
  for (Mold mold : {Mold{plate(Kind::triangle, 90), preform(Kind::triangle, "body", 1e-10)},
                    Mold{plate(Kind::triangle, 90), preform(Kind::triangle, "body", 4e-10, 1e-10, 30)},
                    Mold{plate(Kind::wedge, 64), preform(Kind::wedge, "body", 1e-10)},
                    Mold{plate(Kind::triangle, 50), plies}}) {
    jitter(mold.mesh, {0.002, 0.002, 0}, 1);
    const Case input = case_of(mold);
    GateMold bare(input, mold.mesh, gates(1), executor());
    Responses responses(alone(), executor(), bare, 4000);
    for (const Vec3 near : {Vec3{0.2, 0.3, 0}, {0.6, 0.15, 0}, {0.9, 0.4, 0}})
      responses.add(std::array{
          std::ranges::min(bare.allowed, {}, [&](Index node) { return norm(bare.point(node) - near); })});
    for (const GateSet& set : {GateSet{0}, GateSet{0, 1}, GateSet{2, 1, 0}}) {
      std::vector<Vec3> places;
      for (const int site : set) places.push_back(responses.sites()[site].point);
      const double foreseen = Ranking(responses, false, {})(set).effort * 0.1 / 1e5;
      EXPECT_NEAR(foreseen / fill_time_with(input, mold.mesh, places), 1, 0.02) << mold.text;
    }
  }
}

TEST(Optimize, AGateInAThinSkewedSolidIsThatOfAShell) {
  Mold solid{plate(Kind::wedge, 64), preform(Kind::wedge, "body", 1e-10)};
  jitter(solid.mesh, {0.002, 0.002, 0}, 1);
  const Mold shell{plate(Kind::triangle, 64), preform(Kind::triangle, "body", 1e-10)};
  for (int k = 0; k < 12; ++k) {
    const Vec3 at{0.6 + 0.003 * k, 0.15 + 0.002 * k, 0};
    EXPECT_NEAR(
        fill_time_with(case_of(solid), solid.mesh, {at}) / fill_time_with(case_of(shell), shell.mesh, {at}),
        1, 0.03)
        << k;
  }
}

// Here a free node lies just beyond the rim, along an edge of negative conductance.
TEST(Optimize, AGateOnCoarseTetrahedraIsThatOfAFinerMesh) {
  Case input = load_case(alone(), WETOUT_INPUTS "/lug.toml", {});
  const Mesh mesh = input.mesh.load();
  const Vec3 at{0.12875, -0.0056954, 0.0099181};
  const double coarse = fill_time_with(input, mesh, {at});
  input = load_case(alone(), WETOUT_INPUTS "/lug.toml", {"mesh.refine=1"});
  EXPECT_NEAR(coarse / fill_time_with(input, mesh, {at}), 1, 0.1);
}

TEST(Optimize, IslandsOfAChainAreItsHills) {
  const std::vector<float> lateness{3, 5, 1, 9, 2, 0, 4, 6, 7, 8, 5};
  Csr chain;
  for (Index node = 0; node < count(lateness); ++node) {
    chain.columns.insert(chain.columns.end(),
                         {std::max(node - 1, 0), std::min(node + 1, count(lateness) - 1)});
    chain.starts.push_back(count(chain.columns));
  }
  const auto islands = [&](const std::vector<bool>& has_vent) {
    std::vector<std::pair<Index, double>> found;
    for (const auto [peak, air] : find_islands(chain, std::vector(lateness.size(), 1.0), lateness, has_vent))
      found.emplace_back(peak, air);
    return found;
  };
  using Found = std::vector<std::pair<Index, double>>;
  EXPECT_EQ(islands({}), (Found{{9, 6}, {1, 3}, {3, 2}}));
  std::vector<bool> on_highest(lateness.size());
  on_highest[3] = true;
  EXPECT_EQ(islands(on_highest), (Found{{9, 5}, {1, 2}}));
}

TEST(Optimize, FindsTheCentresOfAnIrregularlyMeshedPlate) {
  Mold mold{plate(Kind::triangle, 47), preform(Kind::triangle, "body", 1e-10)};
  jitter(mold.mesh, {0.005, 0.005, 0}, 2);
  const Case input = case_of(mold);
  EXPECT_LT(norm(find_optimum(alone(), executor(), input, mold.mesh, gates(1)).best.gates.front() -
                 Vec3{0.5, 0.25, 0}),
            0.02);
  const double ratio =
      find_optimum(alone(), executor(), input, mold.mesh, gates(2)).best.result.fill_time.value_or(0) /
      fill_time_with(input, mold.mesh, {{0.25, 0.25, 0}, {0.75, 0.25, 0}});
  RecordProperty("over_halves", std::to_string(ratio));
  EXPECT_NEAR(ratio, 1, 0.03);
}

TEST(OptimizeLong, OneGateIsAsGoodAsTheBestOfEveryNode) {
  const Case input = stiffened_panel();
  const Mesh mesh = input.mesh.load();
  double best = never;
  for (const Vec3 node : mesh.points) best = std::min(best, fill_time_with(input, mesh, {node}));
  const double ratio =
      find_optimum(alone(), executor(), input, mesh, gates(1)).best.result.fill_time.value_or(never) / best;
  RecordProperty("over_best", std::to_string(ratio));
  EXPECT_LT(ratio, 1.03);
}

TEST(OptimizeLong, ThreeGatesBeatTwoThousandAtRandom) {
  const Case input = stiffened_panel();
  const Mesh mesh = input.mesh.load();
  std::mt19937 random(1);
  double best = never;
  for (int tried = 0; tried < 2000;) {
    const auto any = [&] { return mesh.points[random() % mesh.points.size()]; };
    const std::vector<Vec3> places{any(), any(), any()};
    if (std::min({norm(places[0] - places[1]), norm(places[0] - places[2]), norm(places[1] - places[2])}) <
        4 * radius)
      continue;
    best = std::min(best, fill_time_with(input, mesh, places));
    ++tried;
  }
  const double ratio =
      find_optimum(alone(), executor(), input, mesh, gates(3)).best.result.fill_time.value_or(never) / best;
  RecordProperty("over_best", std::to_string(ratio));
  EXPECT_LT(ratio, 1);
}

}  // namespace
}  // namespace wetout::test
