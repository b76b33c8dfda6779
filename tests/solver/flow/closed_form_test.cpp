#include <gtest/gtest.h>

#include <numbers>

#include "support/molds.hpp"

namespace wetout::test {
namespace {

constexpr double degree = std::numbers::pi / 180;

class ClosedForm : public testing::TestWithParam<Kind> {
 protected:
  const Kind kind = GetParam();

  /// A distorted plate of about 16,000 nodes, whose line x = 0.5 stays straight.
  [[nodiscard]] Mesh fine_plate() const {
    const Index along = !is_solid(kind) ? 180 : kind == Kind::pyramid ? 102 : 126;
    Mesh mesh = make_box({1, 0.5, 1.0 / along}, {along, along / 2, 1}, kind);
    const std::vector<Vec3> regular = mesh.points;
    jitter(mesh, {0.1 / along, 0.1 / along, 0}, 1);
    for (Index node = 0; node < count(regular); ++node) {
      if (std::abs(regular[node].x - 0.5) < 1e-9) mesh.points[node] = regular[node];
    }
    mix_windings(mesh);
    return mesh;
  }

  static void expect_arrivals(const Result& result, double fill_time,
                              const std::function<double(Vec3)>& arrival) {
    EXPECT_EQ(result.outcome.status, Status::filled);
    EXPECT_NEAR(result.outcome.end_time / fill_time, 1, 0.005);
    const Errors errors = arrival_errors(result, [&](Index node) { return arrival(result.points[node]); });
    EXPECT_LT(errors.rms, 0.003);
    EXPECT_LT(errors.largest, 0.025);  // half of the time that the front takes through a disc's last cell
    RecordProperty("fill_time_error", std::to_string(result.outcome.end_time / fill_time - 1));
    RecordProperty("arrival_rms", std::to_string(errors.rms));
    RecordProperty("arrival_largest", std::to_string(errors.largest));
  }

  /// A disc that is round in the coordinates in which the fabric is isotropic.
  void expect_radial_flow(double ratio, double degrees) const {
    const Vec3 along{std::cos(degrees * degree), std::sin(degrees * degree), 0};
    const auto stretched = [&](Vec3 p, double factor) { return p + (factor - 1) * dot(p, along) * along; };
    const Index outward = !is_solid(kind) ? 160 : kind == Kind::pyramid ? 90 : 125;
    Mesh mesh = make_disc({0.01, 0.2, 0.003}, {outward, is_solid(kind) ? 64 : 100, 1}, kind);
    for (Vec3& point : mesh.points) point = stretched(point, std::sqrt(ratio));
    const auto time_at = [](double r) {
      return 0.5 * 0.1 * (r * r * (2 * std::log(r / 0.01) - 1) + 1e-4) / (4 * 3e-10 * 35e3);
    };
    expect_arrivals(
        fill_mold({mesh, vacuum + gate("hole", 35e3) + preform(kind, "body", 3e-10 * ratio, 3e-10, degrees)}),
        time_at(0.2), [&](Vec3 p) {
          const Vec3 round = stretched(p, 1 / std::sqrt(ratio));
          return time_at(std::hypot(round.x, round.y));
        });
  }
};

TEST_P(ClosedForm, LineGate) {
  expect_arrivals(fill_mold({fine_plate(), gate("left") + vent("right") + preform(kind, "body", 1e-10)}),
                  2500, [](Vec3 p) { return 2500 * p.x * p.x; });
}

TEST_P(ClosedForm, TwoZonesInSeries) {
  Mold mold{fine_plate(),
            vacuum + gate("left") + preform(kind, "body", 1e-10) + preform(kind, "dense", 1e-11)};
  add_group(mold.mesh, "dense", [](Vec3 p) { return p.x > 0.5; });
  expect_arrivals(fill_mold(mold), 8125, [](Vec3 p) {
    const double beyond = p.x - 0.5;
    return beyond < 0 ? 2500 * p.x * p.x : 625 + 2500 * beyond + 25'000 * beyond * beyond;
  });
}

TEST_P(ClosedForm, Radial) { expect_radial_flow(1, 0); }

TEST_P(ClosedForm, Elliptic) { expect_radial_flow(is_solid(kind) ? 10 : 100, 30); }

struct Ellipse {
  double degrees, axis_ratio;
};

/// The wet region round a small gate in a square grid, which knows nothing of the fabric's 30 degrees.
Ellipse ellipse_on_a_grid(Kind kind, Index cells, double ratio) {
  const double cell = 1.0 / cells;
  const double time = 150 / ratio;
  Mold mold{make_box({1, 1, cell}, {cells, cells, 1}, kind),
            vacuum + gate("middle") + preform(kind, "body", 1e-10 * ratio * 4, 4e-10, 30) +
                "[run]\nend_time = " + std::to_string(time)};
  add_group(mold.mesh, "middle",
            [&](Vec3 p) { return std::abs(p.x - 0.5) < cell / 2 && std::abs(p.y - 0.5) < cell / 2; });
  const Result result = fill_mold(mold);
  EXPECT_EQ(result.outcome.status, Status::time_limit);
  double xx = 0;
  double xy = 0;
  double yy = 0;
  for (Index node = 0; node < count(result.points); ++node) {
    const Vec3 p = result.points[node] - Vec3{0.5, 0.5, 0};
    const double resin = result.last_frame.fill[node] * result.pores[node];
    xx += resin * p.x * p.x;
    xy += resin * p.x * p.y;
    yy += resin * p.y * p.y;
  }
  const double spread = std::hypot(xx - yy, 2 * xy);
  return {std::atan2(2 * xy, xx - yy) / 2 / degree, std::sqrt((xx + yy + spread) / (xx + yy - spread))};
}

TEST_P(ClosedForm, TheEllipseLiesAlongK1) {
  for (const double ratio : is_solid(kind) ? std::vector{2.0, 10.0} : std::vector{2.0, 10.0, 100.0}) {
    const Ellipse ellipse = ellipse_on_a_grid(kind, is_solid(kind) ? 91 : 127, ratio);
    EXPECT_NEAR(ellipse.degrees, 30, 1) << "ratio " << ratio;
    EXPECT_NEAR(ellipse.axis_ratio / std::sqrt(ratio), 1, ratio > 10 ? 0.15 : 0.1) << "ratio " << ratio;
    RecordProperty("degrees_at_" + std::to_string(std::lround(ratio)), std::to_string(ellipse.degrees));
  }
}

INSTANTIATE_TEST_SUITE_P(Elements, ClosedForm, testing::ValuesIn(all_kinds),
                         [](const auto& test) { return std::string(traits(test.param).name); });

TEST(SolidsLong, AtRatio100TheEllipseConvergesUnderRefinement) {
  for (const Kind kind : {Kind::tet, Kind::pyramid, Kind::wedge, Kind::hex}) {
    double last_error = 10;
    for (const Index cells : {45, 91, 181}) {
      const Ellipse ellipse = ellipse_on_a_grid(kind, cells, 100);
      const double error = std::abs(ellipse.axis_ratio - 10);
      EXPECT_LT(error, last_error) << traits(kind).name << ' ' << cells;
      EXPECT_NEAR(ellipse.degrees, 30, 180.0 / cells) << traits(kind).name << ' ' << cells;
      RecordProperty(std::string(traits(kind).name) + "_" + std::to_string(cells),
                     std::to_string(ellipse.degrees) + " " + std::to_string(ellipse.axis_ratio));
      last_error = error;
    }
  }
}

TEST(SolidsLong, AtRatio100TheFillTimeConvergesToTheShells) {
  const auto fill_time = [](Kind kind, Index along) {
    const Mesh mesh = make_box({1, 0.5, 1.0 / along}, {along, along / 2, 1}, kind);
    const Outcome outcome =
        fill_mold({mesh, vacuum + gate("left") + preform(kind, "body", 1e-8, 1e-10, 30)}).outcome;
    EXPECT_EQ(outcome.status, Status::filled);
    return outcome.end_time;
  };
  const double limit = fill_time(Kind::triangle, 500);
  for (const Kind kind : {Kind::tet, Kind::pyramid, Kind::wedge, Kind::hex}) {
    const double coarse = std::abs(fill_time(kind, 40) / limit - 1);
    const double fine = std::abs(fill_time(kind, 160) / limit - 1);
    EXPECT_LT(fine, coarse / 2) << traits(kind).name;
    RecordProperty(std::string(traits(kind).name), std::to_string(coarse) + " " + std::to_string(fine));
  }
}

TEST(CurvedShell, FillsAsTheFlatOneThatItUnrollsTo) {
  for (const Kind kind : {Kind::triangle, Kind::quad}) {
    Mold mold{plate(kind, 40), vacuum + gate("front") + preform(kind, "body", 1e-9, 1e-10, 0)};
    const double flat = fill_mold(mold).outcome.end_time;
    const double angle = 4.0 / 20;  // between the rows of nodes
    const double radius = 0.025 / (2 * std::sin(angle / 2));
    for (Vec3& p : mold.mesh.points)
      p = {p.x, radius * std::sin(p.y * 40 * angle), radius * std::cos(p.y * 40 * angle)};
    EXPECT_NEAR(fill_mold(mold).outcome.end_time / flat, 1, 1e-5);
    EXPECT_NEAR(flat / 625, 1, 0.005);
  }
}

TEST(ThickSolid, FillsThroughItsThicknessByK3) {
  const std::string text = vacuum + gate("bottom") +
                           "[[preform]]\npermeability = [1e-9, 1e-10, 1e-12]\nporosity = 0.5\n" +
                           "direction = [1, 0, 0]\nnormal = [0, 0, 1]\n";
  for (const Kind kind : {Kind::wedge, Kind::hex}) {
    EXPECT_NEAR(fill_mold({make_box({0.2, 0.1, 0.02}, {4, 3, 30}, kind), text}).outcome.end_time, 100, 0.01);
  }
}

}  // namespace
}  // namespace wetout::test
