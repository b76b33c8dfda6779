#include <gtest/gtest.h>

#include <cmath>

#include "mesh/shapes.hpp"
#include "src/vary/field.hpp"
#include "src/vary/statistics.hpp"

namespace wetout::test {
namespace {

using Correlation = ScatteredField::Correlation;
using Shape = Distribution::Shape;

TEST(RandomField, IsNormalWithTheStatedCorrelationAlongEachAxis) {
  constexpr int samples = 200;
  constexpr int places = 100;  // far apart
  const Vec3 lengths{0.1, 0.05, 0.01};
  const std::array<Vec3, 4> lags{{{0.5, 0, 0}, {0, 1, 0}, {0, 0, 1.5}, {0.6, 0.6, 0.6}}};  // in those lengths
  for (const Correlation form : {Correlation::gaussian, Correlation::exponential}) {
    std::array<double, 5> moments{};
    std::array<double, lags.size()> products{};
    for (int sample = 1; sample <= samples; ++sample) {
      const RandomField field({"k", {}, 1, lengths, form}, Draws(7, "k", sample));
      for (int k = 0; k < places; ++k) {
        const Vec3 place{0.7 * k, 0.3 * (k % 7), 0};
        const double here = field.at(place);
        for (int power = 1; power <= 4; ++power) moments[power] += std::pow(here, power) / samples / places;
        for (int l = 0; l < count(lags); ++l) {
          const Vec3 lag{lags[l].x * lengths.x, lags[l].y * lengths.y, lags[l].z * lengths.z};
          products[l] += here * field.at(place + lag) / samples / places;
        }
      }
    }
    EXPECT_NEAR(moments[1], 0, 0.03);
    EXPECT_NEAR(moments[2], 1, 0.04);
    EXPECT_NEAR(moments[4], 3, 0.3);
    for (int l = 0; l < count(lags); ++l)
      EXPECT_NEAR(products[l], std::exp(-std::pow(norm(lags[l]), form == Correlation::gaussian ? 2 : 1)),
                  0.04);
  }
}

Model plate_of_two_plies(bool reversed) {
  Model model;
  Mesh& mesh = model.subdomain.mesh = make_box({1, 1, 0}, {60, 60, 1}, Kind::quad);
  std::vector<Index> shells;
  for (Index e = 0; e < mesh.elements.size(); ++e) {
    if (mesh.elements.dimension(e) == 2) shells.push_back(e);
  }
  if (reversed) {
    std::ranges::reverse(shells);
    std::ranges::reverse(mesh.points);
    for (Index& corner : mesh.elements.corners) corner = count(mesh.points) - 1 - corner;
  }
  mesh.elements = mesh.elements.select(shells);
  model.subdomain.element_labels.resize(shells.size());
  model.sections = {
      {.plies = {{.permeability = {3, 2, 1}, .name = 1}, {.permeability = {3, 2, 1}, .name = 2}}}};
  return model;
}

TEST(RandomField, GivesOnePlyTheStatedVarianceInAnyOrderOfNodes) {
  const std::vector<ScatteredField> fields{{"k", {2}, 0.4, {0.02, 0.02, 0.02}}};
  Model model = plate_of_two_plies(false);
  Model reversed = plate_of_two_plies(true);
  const double mean = lay_fields(fields, 1, 1, {}, model).front();
  lay_fields(fields, 1, 1, {}, reversed);
  const std::vector<Fabric>& plies = model.sections.front().plies;
  const Index elements = model.subdomain.mesh.elements.size();
  double sum = 0;
  double squares = 0;
  for (Index e = 0; e < elements; ++e) {
    const std::array<double, 3> k = plies[1].permeability_at(model.subdomain, e);
    ASSERT_EQ(k, reversed.sections.front().plies[1].permeability_at(reversed.subdomain, elements - 1 - e));
    ASSERT_EQ(k[0], 3 * k[2]);
    ASSERT_EQ(plies[0].permeability_at(model.subdomain, e), plies[0].permeability);
    sum += std::log(k[2]);
    squares += std::pow(std::log(k[2]), 2);
  }
  EXPECT_NEAR(std::log(mean), sum / elements, 1e-9);
  EXPECT_NEAR(std::sqrt(squares / elements), 0.4, 0.04);
}

TEST(Draws, HaveTheQuantilesOfTheirDistributions) {
  constexpr double one_deviation = 0.841344746068543;
  EXPECT_DOUBLE_EQ(quantile({Shape::uniform, 2, 6}, 0.25), 3);
  EXPECT_DOUBLE_EQ(quantile({Shape::log_uniform, 1, 100}, 0.5), 10);
  EXPECT_DOUBLE_EQ(quantile({Shape::triangular, 0, 4, 1}, 0.0625), 0.5);
  EXPECT_DOUBLE_EQ(quantile({Shape::triangular, 0, 4, 1}, 1 - 0.1875), 2.5);
  EXPECT_NEAR(quantile({Shape::normal, -99, 99, 5, 2}, one_deviation), 7, 1e-9);
  EXPECT_NEAR(quantile({Shape::normal, 5, 99, 5, 2}, 2 * one_deviation - 1), 7, 1e-9);  // cut, not clipped
  EXPECT_NEAR(quantile({Shape::lognormal, 0, 1e9, 3, 0.5}, one_deviation), 3 * std::exp(0.5), 1e-9);
  EXPECT_EQ(quantile({Shape::listed, 0, 9, 0, 0, {4, 8, 1}}, 0.5), 8);
}

TEST(Statistics, IntervalsAreTheTextbooks) {
  std::vector<double> sorted(100);
  std::ranges::iota(sorted, 1);
  const auto ends = [&](int unknown, double share) {
    const auto [value, low, high] = estimate_percentile(sorted, unknown, share);
    return std::array{value, low, high};
  };
  EXPECT_EQ(ends(0, 0.5), (std::array{50.0, 40.0, 61.0}));
  EXPECT_EQ(ends(0, 0.99)[2], never);
  EXPECT_LT(ends(10, 0.5)[1], 37);
  EXPECT_GT(ends(10, 0.5)[2], 64);
  EXPECT_NEAR(estimate_chance(5, 20, 0).low, 0.08657, 1e-5);
  EXPECT_NEAR(estimate_chance(5, 20, 0).high, 0.49105, 1e-5);
  EXPECT_EQ(estimate_chance(0, 100, 0).low, 0);
  EXPECT_NEAR(estimate_chance(0, 100, 0).high, 1 - std::pow(0.025, 0.01), 1e-8);
  EXPECT_EQ(estimate_chance(5, 15, 5).low, estimate_chance(5, 20, 0).low);
  EXPECT_EQ(estimate_chance(5, 15, 5).high, estimate_chance(10, 20, 0).high);
}

TEST(Statistics, IntervalsOfPercentilesHoldTheTruth95TimesIn100) {
  constexpr int studies = 1000;
  int held = 0;
  for (int seed = 0; seed < studies; ++seed) {
    std::vector<double> drawn;
    for (int sample = 1; sample <= 200; ++sample) drawn.push_back(Draws(seed, "k", sample).uniform(0)[0]);
    std::ranges::sort(drawn);
    const Estimated found = estimate_percentile(drawn, 0, 0.9);
    held += found.low <= 0.9 && 0.9 <= found.high ? 1 : 0;
  }
  EXPECT_NEAR(held, 0.96 * studies, 0.02 * studies);
}

TEST(Statistics, InfluenceSeesAValleyAndPassesOverNoise) {
  std::vector<double> place;
  std::vector<double> idle;
  std::vector<double> time;
  for (int sample = 1; sample <= 500; ++sample) {
    place.push_back(Draws(1, "place", sample).uniform(0)[0]);
    idle.push_back(Draws(1, "idle", sample).uniform(0)[0]);
    time.push_back(std::abs(place.back() - 0.5));
  }
  const Influence valley = estimate_influence(place, time);
  EXPECT_TRUE(valley.is_clear);
  EXPECT_GT(valley.share, 0.9);
  EXPECT_NEAR(valley.correlation, 0, 0.2);
  EXPECT_FALSE(estimate_influence(idle, time).is_clear);
  EXPECT_LT(estimate_influence(idle, time).share, 0.03);
}

}  // namespace
}  // namespace wetout::test
