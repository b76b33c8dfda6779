#include "mesh/bisection.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <tuple>

namespace wetout {
namespace {

struct Bisector {
  std::span<const Vec3> points;
  std::span<const Index> weights;
  std::span<const double> shares;
  std::vector<int> part_of_point;
  std::optional<Vec3> fixed_axis{};

  [[nodiscard]] Vec3 longest_axis(std::span<const Index> members) const {
    Box box;
    for (const Index member : members) box.include(points[member]);
    return std::ranges::max(std::array{Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}, {},
                            [&](Vec3 axis) { return dot(axis, box.high - box.low); });
  }

  [[nodiscard]] double share_of(int first, int end) const {
    return std::accumulate(shares.begin() + first, shares.begin() + end, 0.0);
  }

  /// Shares the members out among the parts from `first` up to `end`.
  void cut(std::span<Index> members, int first, int end) {
    if (end - first == 1 || members.empty()) {
      for (const Index member : members) part_of_point[member] = first;
      return;
    }
    // Points in one plane are taken in order, so that a cut through them has a single step.
    const Vec3 axis = fixed_axis ? *fixed_axis : longest_axis(members);
    const auto place = [&](Index member) {
      const Vec3 point = points[member];
      return std::tuple(dot(axis, point), point.x, point.y, point.z, member);
    };
    if (!std::ranges::is_sorted(members, {}, place)) std::ranges::sort(members, {}, place);

    const int middle = (first + end) / 2;
    double wanted = 0;
    for (const Index member : members) wanted += weights[member];
    wanted *= share_of(first, middle) / share_of(first, end);
    std::size_t taken = 0;
    for (; taken < members.size() && wanted > weights[members[taken]] / 2.0; ++taken)
      wanted -= weights[members[taken]];
    cut(members.first(taken), first, middle);
    cut(members.subspan(taken), middle, end);
  }
};

}  // namespace

std::vector<int> bisect(std::span<const Vec3> points, std::span<const Index> weights,
                        std::span<const double> shares, bool in_strips) {
  std::vector<Index> members(points.size());
  std::ranges::iota(members, 0);
  Bisector bisector{points, weights, shares, std::vector<int>(points.size())};
  if (in_strips) bisector.fixed_axis = bisector.longest_axis(members);
  bisector.cut(members, 0, count(shares));
  return std::move(bisector.part_of_point);
}

}  // namespace wetout
