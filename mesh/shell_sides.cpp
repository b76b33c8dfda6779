#include "mesh/shell_sides.hpp"

#include <algorithm>
#include <parallel/algorithm>

#include "mesh/element_geometry.hpp"

namespace wetout {
namespace {

/// A piece that faces the side by less than this share of its area has no such side.
constexpr double least_facing = 0.02;
/// The cosine of the largest kink at which a shell goes straight on through a junction.
constexpr double straight = 0.85;

struct Neighbour {
  Index shell = -1;
  bool wound_alike = false;
};
using Neighbours = std::vector<std::array<Neighbour, 4>>;

/// A shell that ends on the back of another, which goes straight on.
struct Stem {
  Index shell, host;
};

struct EdgeUse {
  std::pair<Index, Index> ends;  ///< ascending
  Index shell;
  std::uint8_t side;
  bool ascends;
};

/// Shells are numbered here by their place in the list.
Neighbours find_neighbours(const Mesh& mesh, std::span<const Index> shells,
                           std::vector<Stem>* stems = nullptr) {
  std::vector<EdgeUse> uses;
  uses.reserve(3 * shells.size());
  for (Index s = 0; s < count(shells); ++s) {
    const std::span<const Index> nodes = mesh.elements.nodes(shells[s]);
    for (int k = 0; k < count(nodes); ++k) {
      const Index from = nodes[k];
      const Index to = nodes[(k + 1) % nodes.size()];
      if (from != to) uses.push_back({std::minmax(from, to), s, static_cast<std::uint8_t>(k), from < to});
    }
  }
  __gnu_parallel::sort(uses.begin(), uses.end(), [](const EdgeUse& a, const EdgeUse& b) {
    return std::pair(a.ends, a.shell) < std::pair(b.ends, b.shell);
  });

  const auto inward = [&](const EdgeUse& use) {
    const Vec3 end = mesh.points[use.ends.first];
    const Vec3 along = normalized(mesh.points[use.ends.second] - end);
    return normalized(projected(ElementGeometry(mesh, shells[use.shell]).centre() - end, along));
  };
  Neighbours neighbours(shells.size());
  for (auto run = uses.begin(), end = run; run != uses.end(); run = end) {
    while (end != uses.end() && end->ends == run->ends) ++end;
    for (auto a = run; a != end; ++a) {
      for (auto b = a + 1; b != end; ++b) {
        if (end - run > 2 && dot(inward(*a), inward(*b)) > -straight) continue;
        neighbours[a->shell][a->side] = {b->shell, a->ascends != b->ascends};
        neighbours[b->shell][b->side] = {a->shell, a->ascends != b->ascends};
      }
    }
    const auto goes_on = [&](const EdgeUse& use) { return neighbours[use.shell][use.side].shell >= 0; };
    const auto host = std::find_if(run, end, goes_on);
    for (auto use = run; use != end && stems != nullptr && host != end; ++use) {
      if (goes_on(*use) || dot(inward(*use), ElementGeometry(mesh, shells[host->shell]).area_vector()) > 0)
        continue;
      stems->push_back({use->shell, host->shell});
    }
  }
  return neighbours;
}

/// From -1 to 1: how far the piece's normals, times their signs, point to the side.
double facing(const Mesh& mesh, std::span<const Index> shells, const std::vector<Index>& piece,
              const std::vector<std::int8_t>& signs, Facing side) {
  double area = 0;
  Vec3 moment;
  for (const Index s : piece) {
    const ElementGeometry element(mesh, shells[s]);
    area += norm(element.area_vector());
    moment += norm(element.area_vector()) * element.centre();
  }
  double sum = 0;
  for (const Index s : piece) {
    const ElementGeometry element(mesh, shells[s]);
    const Vec3 arm = element.centre() - moment / area;
    const Vec3 wanted = side.outward == 0 ? side.direction : side.outward * arm / (norm(arm) + 1e-100);
    sum += signs[s] * dot(element.area_vector(), wanted);
  }
  return sum / area;
}

}  // namespace

std::vector<Index> wind_toward(Mesh& mesh, std::span<const Index> shells, Facing side) {
  const Neighbours neighbours = find_neighbours(mesh, shells);
  std::vector<std::int8_t> signs(shells.size());
  std::vector<Index> sideless;
  for (Index seed = 0; seed < count(shells); ++seed) {
    if (signs[seed] != 0) continue;
    signs[seed] = 1;
    std::vector<Index> piece{seed};
    for (std::size_t k = 0; k < piece.size(); ++k) {
      for (const auto& [other, wound_alike] : neighbours[piece[k]]) {
        if (other < 0 || signs[other] != 0) continue;
        signs[other] = static_cast<std::int8_t>(wound_alike ? signs[piece[k]] : -signs[piece[k]]);
        piece.push_back(other);
      }
    }
    double faces = facing(mesh, shells, piece, signs, side);
    if (std::abs(faces) < least_facing) {
      for (const Index s : piece) sideless.push_back(shells[s]);
      // Any rule will do that the elements' own winding has no part in.
      faces = facing(mesh, shells, piece, signs, {{}, 1}) +
              facing(mesh, shells, piece, signs, {{0.31, 0.17, 0.07}, 0});
    }
    for (const Index s : piece) {
      const auto corners = mesh.elements.corners.begin() + mesh.elements.offsets[shells[s]];
      if (signs[s] * faces < 0) std::reverse(corners + 1, corners + count(mesh.elements.nodes(shells[s])));
    }
  }
  return sideless;
}

std::vector<Clash> find_clashes(const Mesh& mesh, std::span<const Index> shells,
                                const std::vector<std::uint8_t>& can_host) {
  std::vector<Stem> stems;
  const Neighbours neighbours = find_neighbours(mesh, shells, &stems);
  // From one shell, those that can be reached round the nodes that it shares with another.
  const auto fan = [&](Index start, Index other) {
    const auto touches = [&](Index s) {
      return std::ranges::any_of(mesh.elements.nodes(shells[s]), [&](Index node) {
        return std::ranges::contains(mesh.elements.nodes(shells[start]), node) &&
               std::ranges::contains(mesh.elements.nodes(shells[other]), node);
      });
    };
    std::vector<Index> found{start};
    for (std::size_t k = 0; k < found.size(); ++k) {
      for (const auto& [next, wound_alike] : neighbours[found[k]]) {
        if (next >= 0 && wound_alike && touches(next) && !std::ranges::contains(found, next))
          found.push_back(next);
      }
    }
    for (Index& s : found) s = shells[s];
    return found;
  };
  std::vector<Clash> clashes;
  for (const auto& [shell, host] : stems) {
    if (can_host[shells[host]] != 0) clashes.push_back({fan(host, shell), fan(shell, host), true});
  }
  for (Index s = 0; s < count(shells); ++s) {
    for (const auto& [other, wound_alike] : neighbours[s]) {
      if (other < 0 || wound_alike || can_host[shells[s]] == 0 || can_host[shells[other]] == 0) continue;
      // The same piece must be the host all along the line.
      const Vec3 apart = normalized(ElementGeometry(mesh, shells[s]).area_vector()) -
                         normalized(ElementGeometry(mesh, shells[other]).area_vector());
      if (dot(apart, {0.07, 0.17, 0.31}) > 0) clashes.push_back({fan(s, other), fan(other, s), false});
    }
  }
  return clashes;
}

std::vector<Vec3> lifting_vectors(const Mesh& mesh, std::span<const float> weights) {
  std::vector<Vec3> vectors(mesh.points.size());
  std::vector<double> totals(mesh.points.size());
  for (Index e = 0; e < mesh.elements.size(); ++e) {
    if (weights[e] == 0) continue;
    const ElementGeometry element(mesh, e);
    const std::span<const Vec3> at = element.corners();
    for (const CornerTriple& corners : element.triangles()) {
      const Vec3 area = element.area_vector(corners);
      for (int k = 0; k < 3; ++k) {
        const Vec3 own = at[corners[k]];
        // Weighed by angles, the mean does not depend on how each face is cut up.
        const double weight = weights[e] * std::atan2(2 * norm(area), dot(at[corners[(k + 1) % 3]] - own,
                                                                          at[corners[(k + 2) % 3]] - own));
        const Index node = mesh.elements.nodes(e)[corners[k]];
        vectors[node] += weight * normalized(area);
        totals[node] += weight;
      }
    }
  }
  for (Index node = 0; node < count(vectors); ++node) {
    if (totals[node] == 0) continue;
    const Vec3 mean = vectors[node] / totals[node];
    vectors[node] = mean / std::max(dot(mean, mean), 0.25);  // a knife's edge is not mitred to a point
  }
  return vectors;
}

}  // namespace wetout
