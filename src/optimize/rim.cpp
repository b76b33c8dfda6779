#include "src/optimize/rim.hpp"

#include <Eigen/Dense>
#include <algorithm>
#include <optional>
#include <unordered_set>

#include "solver/flow/spot.hpp"

namespace wetout::optimize {
namespace {

/// The nodes that the fed ones lead to, without going further from the well than `reach`.
std::vector<Index> nodes_within(const GateMold& mold, const Well& well, Columns::Range fed, double reach) {
  std::vector<Index> found(fed.end - fed.begin);
  std::ranges::iota(found, fed.begin);
  std::unordered_set<Index> seen(found.begin(), found.end());
  for (std::size_t k = 0; k < found.size(); ++k) {
    for (Index at = mold.matrix.starts[found[k]]; at < mold.matrix.starts[found[k] + 1]; ++at) {
      const Index other = mold.matrix.columns[at];
      if (norm(well.arm(mold.point(mold.model.columns.foot(other)))) <= reach && seen.insert(other).second)
        found.push_back(other);
    }
  }
  return found;
}

/// In even fabric the potential falls as the exact radial flow's. A line fitted through a wide ring of nodes
/// then leads back to the rim, with none of the mesh's irregularity. Gives nothing if the fit is poor.
std::optional<double> by_fit(const GateMold& mold, const Well& well, Columns::Range fed,
                             std::span<const double> potential) {
  const double inner = std::max(1.2 * well.element_size, well.radius);
  const double outer = inner + 3 * well.element_size;
  using Terms =
      Eigen::Matrix<double, 6, 1>;  // 1, the exact fall, the slope of the flow around, and the potential
  Eigen::Matrix<double, 6, 6> moments = Eigen::Matrix<double, 6, 6>::Zero();
  for (const Index node : nodes_within(mold, well, fed, outer)) {
    const Vec3 point = mold.point(mold.model.columns.foot(node));
    const Vec3 arm = well.arm(point) / outer;
    if (norm(well.arm(point)) < inner) continue;
    const Terms terms{1, well.fall_to(point), arm.x, arm.y, arm.z, potential[node] - potential[fed.begin]};
    moments += std::abs(mold.spread_of(node)) * terms * terms.transpose();
  }
  if (!(moments(0, 0) > 0)) return std::nullopt;
  moments /= moments(0, 0);
  moments.diagonal().segment<3>(2).array() += 1e-3;  // a shell has no slope along its normal
  const Eigen::Matrix<double, 5, 1> fitted =
      moments.topLeftCorner<5, 5>().ldlt().solve(moments.col(5).head<5>());
  const double unexplained = moments(5, 5) - fitted.dot(moments.col(5).head<5>());
  const double radial = fitted[1] * fitted[1] * (moments(1, 1) - moments(0, 1) * moments(0, 1));
  // In a thick solid the nearest nodes are a worse guide than even a poor fit.
  if (!(fitted[1] < 0 && (well.dimension == 3 || unexplained < 0.05 * radial))) return std::nullopt;
  return potential[fed.begin] + fitted[0];
}

/// From the first nodes beyond the rim, with the fabric's strength read off the node's own conductances.
double by_nearest(const GateMold& mold, const Well& well, Columns::Range fed,
                  std::span<const double> potential) {
  // Those conductances' sum over the exact flow's 2 pi k h, between equilateral triangles and squares; in a
  // solid, 6 k d over 4 pi k.
  const double shape = well.dimension == 2 ? 0.58 : 0.48 * well.element_size;
  double spread = 0;
  // In a thin solid, that is of all nodes through the thickness, and only their edges along it.
  const double beside = 0.25 * well.element_size;
  for (const Index node : nodes_within(mold, well, fed, well.axis == Vec3{} ? 0 : beside)) {
    for (Index at = mold.matrix.starts[node]; at < mold.matrix.starts[node + 1]; ++at) {
      const double distance = norm(well.arm(mold.point(mold.model.columns.foot(mold.matrix.columns[at]))));
      if (distance > (well.axis == Vec3{} ? 0 : beside)) spread -= mold.matrix.values[at];
    }
  }
  double weights = 0;
  double sum = 0;
  for (const Index node : nodes_within(mold, well, fed, well.radius)) {
    for (Index at = mold.matrix.starts[node]; at < mold.matrix.starts[node + 1]; ++at) {
      const Index other = mold.matrix.columns[at];
      const Vec3 point = mold.point(mold.model.columns.foot(other));
      if (norm(well.arm(point)) <= well.radius || mold.matrix.values[at] >= 0) continue;
      weights -= mold.matrix.values[at];
      sum -= mold.matrix.values[at] * (potential[other] + well.fall_to(point) * shape / spread);
    }
  }
  return weights > 0 && spread > 0 ? sum / weights : potential[fed.begin];
}

}  // namespace

double potential_on_rim(const GateMold& mold, Index foot, std::span<const double> potential) {
  const Communicator alone(MPI_COMM_SELF);
  const Elements& elements = mold.model.subdomain.mesh.elements;
  const Spot spot = find_spot(alone, mold.model.subdomain, mold.point(foot), [&](Index e) {
    const std::span<const Index> corners = elements.nodes(e);
    return corners.size() > 2 && std::ranges::contains(corners, foot);
  });
  const Columns::Range fed = mold.model.columns.nodes_in(mold.layer, foot);
  if (spot.location.element < 0) return potential[fed.begin];  // on a runner alone
  const Well well = make_well(alone, mold.model, spot, 0, mold.layer, mold.radius);
  const std::optional<double> fitted = by_fit(mold, well, fed, potential);
  return fitted ? *fitted : by_nearest(mold, well, fed, potential);
}

}  // namespace wetout::optimize
