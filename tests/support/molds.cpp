#include "support/molds.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <map>
#include <numbers>

#include "mesh/element_geometry.hpp"
#include "src/case/build_model.hpp"

namespace wetout::test {

std::string gate(const std::string& on, double pressure) {
  return fmt::format("[[gate]]\non = '{}'\npressure = {}\n", on, pressure);
}

std::string vent(const std::string& on) { return fmt::format("[[vent]]\non = '{}'\npressure = 0\n", on); }

std::string preform(Kind kind, const std::string& on, double permeability) {
  return preform(kind, on, permeability, permeability, 0);
}

std::string preform(Kind kind, const std::string& on, double k1, double k2, double degrees) {
  const double angle = degrees * std::numbers::pi / 180;
  return fmt::format(
      "[[preform]]\non = '{0}'\npermeability = [{1}, {2}, {2}]\ndirection = [{3}, {4}, 0]\nporosity = "
      "0.5\n{5}",
      on, k1, k2, std::cos(angle), std::sin(angle), is_solid(kind) ? "" : "thickness = 0.003\n");
}

Mesh plate(Kind kind, Index along) { return make_box({1, 0.5, 0.003}, {along, along / 2, 1}, kind); }

void jitter(Mesh& mesh, Vec3 reach, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> shift(-1, 1);
  const Box box = mesh.bounds();
  for (Vec3& point : mesh.points) {
    for (double Vec3::* axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
      if (point.*axis > box.low.*axis && point.*axis < box.high.*axis)
        point.*axis += reach.*axis * shift(random);
    }
  }
}

void add_group(Mesh& mesh, const std::string& name, const std::function<bool(Vec3)>& is_member) {
  Group group{name, 100 + count(mesh.groups), mesh.dimension(), {}};
  for (Index e = 0; e < mesh.elements.size(); ++e) {
    if (mesh.elements.dimension(e) == group.dimension && is_member(ElementGeometry(mesh, e).centre())) {
      group.elements.push_back(e);
    }
  }
  mesh.groups.push_back(group);
}

void mix_windings(Mesh& mesh) {
  for (Index e = 0; e < mesh.elements.size(); e += 2) {
    const Kind kind = mesh.elements.kinds[e];
    if (traits(kind).dimension < 2) continue;
    const auto corners = mesh.elements.corners.begin() + mesh.elements.offsets[e];
    std::swap(corners[0], corners[2]);
    if (kind == Kind::wedge) std::swap(corners[3], corners[5]);
    if (kind == Kind::hex) std::swap(corners[4], corners[6]);
  }
}

Mold random_mold(Kind kind, Index along, double largest_ratio, unsigned seed) {
  std::mt19937 random(seed);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  const auto fabric = [&](const std::string& on, double k2) {
    const double ratio = std::pow(largest_ratio, between(0, 1));
    return preform(kind, on, k2 * ratio, k2, between(0, 180));
  };
  const double cell = 1.0 / along;
  Mold mold{make_box({1, 0.5, 2 * cell}, {along, along / 2, 2}, kind), vacuum + fabric("body", 1e-10)};
  for (const std::string name : {"a", "b", "port"}) {
    const Vec3 centre{between(0.1, 0.9), between(0.1, 0.4), 0};
    const double radius = name == "port" ? cell : between(0.08, 0.2);
    add_group(mold.mesh, name, [&](Vec3 p) { return std::hypot(p.x - centre.x, p.y - centre.y) < radius; });
    if (name != "port") mold.text += fabric(name, 1e-10 * std::pow(10, between(-1.5, 1.5)));
  }
  add_group(mold.mesh, "track", [&](Vec3 p) { return p.y < cell; });
  if (seed % 2 == 0) mold.text += preform(kind, "track", 1e-10 * std::pow(10, between(1, 3)));
  mold.text += gate(std::array{"left", "back", "port"}[seed % 3]);
  // Only triangles stay monotone when their nodes move.
  if (!is_solid(kind) || largest_ratio > 1) jitter(mold.mesh, 0.15 * Vec3{cell, cell, cell}, seed);
  return mold;
}

Model make_model(const Communicator& comm, const Mold& mold) {
  Case input = parse_case("[mesh]\nfile = 'given'\nunit = 'm'\n[resin]\n" + mold.resin + "\n" + mold.text,
                          "test.toml", {});
  input.mesh.refine = mold.refine;
  return distribute_model(comm, input, comm.is_root() ? lay_case_on_mesh(input, mold.mesh) : WholeMold{});
}

Result fill_mold(const Mold& mold, const Communicator& comm, Executor& exec) {
  const Model model = make_model(comm, mold);
  Fill fill(comm, exec, model, assemble_network(comm, exec, model));
  while (!fill.ended()) {
    if (fill.state().steps > 100 * model.run.steps) throw std::runtime_error("the fill does not end");
    fill.step();
  }
  const Index owned = model.subdomain.owned();
  const Mesh& mesh = model.subdomain.mesh;
  return {conclude(comm, fill),
          fill.state().worst_misfill,
          {mesh.points.begin(), mesh.points.begin() + owned},
          {mesh.node_ids.begin(), mesh.node_ids.begin() + owned},
          fill.network().pores.download(0, owned),
          arrival_times(fill),
          draw_frame(fill)};
}

void record_worst(const std::string& name, double error) {
  static std::map<std::pair<const testing::TestInfo*, std::string>, double> worst;
  double& so_far = worst[{testing::UnitTest::GetInstance()->current_test_info(), name}];
  so_far = std::max(so_far, std::abs(error));
  testing::Test::RecordProperty(name, fmt::format("{:.2g}", so_far));
}

Errors arrival_errors(const Result& result, const std::function<double(Index node)>& expected) {
  double squares = 0;
  double largest = 0;
  for (Index node = 0; node < count(result.arrival); ++node) {
    const double error = std::abs(result.arrival[node] - expected(node)) / result.outcome.end_time;
    squares += error * error;
    largest = std::max(largest, error);
  }
  return {std::sqrt(squares / std::max(1, count(result.arrival))), largest};
}

}  // namespace wetout::test
