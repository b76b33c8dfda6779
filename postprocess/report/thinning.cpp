#include "postprocess/report/thinning.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <parallel/algorithm>

#include "mesh/boundary.hpp"
#include "mesh/derived_id.hpp"
#include "postprocess/report/surface.hpp"
#include "solver/flow/model.hpp"
#include "solver/parallel/host_halo.hpp"

namespace wetout {
namespace {

constexpr int bits_per_axis = 16;
constexpr double normal_scale = 1024;

/// The outward normals round a node, in whole numbers, whose sum does not depend on their order.
struct NormalSum {
  std::array<int, 3> sum{};
  int faces = 0;
};

/// A face between two solids counts from both sides, and cancels.
std::vector<NormalSum> sum_normals(const Piece& piece, const std::vector<std::uint64_t>& unpaired) {
  const Elements& cells = piece.mesh.elements;
  std::vector<NormalSum> sums(unpaired.size());
#pragma omp parallel for schedule(dynamic, 4096)
  for (Index e = 0; e < cells.size(); ++e) {
    if (cells.dimension(e) < 3) continue;
    const std::span<const Index> nodes = cells.nodes(e);
    const CornerSet exposed = corners_where(nodes, [&](Index node) { return unpaired[node] != 0; });
    if (exposed == 0) continue;
    for (const std::vector<int>& side : sides_of(cells.kinds[e])) {
      if ((corner_set(side) & ~exposed) != 0) continue;
      const Vec3 normal = normal_scale * outward_normal(piece.mesh, e, side);
      for (const int corner : side) {
        NormalSum& at = sums[nodes[corner]];
        for (int axis = 0; const double component : {normal.x, normal.y, normal.z})
          std::atomic_ref(at.sum[axis++]).fetch_add(static_cast<int>(component), std::memory_order_relaxed);
        std::atomic_ref(at.faces).fetch_add(1, std::memory_order_relaxed);
      }
    }
  }
  return sums;
}

NormalSum add(const NormalSum& a, const NormalSum& b) {
  return {{a.sum[0] + b.sum[0], a.sum[1] + b.sum[1], a.sum[2] + b.sum[2]}, a.faces + b.faces};
}

/// Priorities rise from a solid's face through its edges to a shell's edge, a port, and the dry.
constexpr int on_face = 1, on_edge = 8, on_port = 9, a_little_dry = 10;

void note_surface(const NormalSum& normals, Thinner::Trait& trait) {
  const auto [x, y, z] = normals.sum;
  const double length = norm({1.0 * x, 1.0 * y, 1.0 * z});
  const auto sign = [&](int component) {
    return std::abs(component) < 0.38 * length ? 0 : component > 0 ? 1 : 2;
  };
  trait.facing = 9 * sign(x) + 3 * sign(y) + sign(z);
  const double sharpness = 1 - length / (normal_scale * normals.faces);
  trait.priority = on_face + static_cast<int>(sharpness * (on_edge - on_face));
}

int distinct_among(const std::array<Index, max_corners>& nodes, std::span<const int> corners) {
  int distinct = 0;
  for (int k = 0; k < count(corners); ++k) {
    const auto repeats = [&](int earlier) { return nodes[earlier] == nodes[corners[k]]; };
    distinct += std::ranges::none_of(corners.first(k), repeats) ? 1 : 0;
  }
  return distinct;
}

bool survives(Kind kind, const std::array<Index, max_corners>& nodes) {
  static constexpr std::array<int, max_corners> all{0, 1, 2, 3, 4, 5, 6, 7};
  const int dimension = traits(kind).dimension;
  if (distinct_among(nodes, std::span(all).first(traits(kind).corners)) <= dimension) return false;
  const auto has_area = [&](const std::vector<int>& side) { return distinct_among(nodes, side) >= 3; };
  return dimension < 3 || std::ranges::count_if(sides_of(kind), has_area) >= 4;
}

/// @param keeper  for each owned node
Merger number_keepers(const Communicator& comm, const Piece& piece, const std::vector<Index>& keeper) {
  Merger merger;
  merger.number.resize(piece.nodes.size());
  for (Index node = 0; node < count(keeper); ++node) {
    if (keeper[node] == node) merger.kept.push_back(node);
  }
  auto next = static_cast<Index>(IndexMap(comm, count(merger.kept)).first());
  for (const Index node : merger.kept) merger.number[node] = next++;
#pragma omp parallel for if (keeper.size() > 100'000)
  for (Index node = 0; node < count(keeper); ++node) {
    if (keeper[node] != node) merger.number[node] = merger.number[keeper[node]];
  }
  HostHalo(comm, piece.nodes).forward(merger.number);
  return merger;
}

}  // namespace

Merger keep_all(const Communicator& comm, const Piece& piece) {
  std::vector<Index> keeper(piece.nodes.owned());
  std::ranges::iota(keeper, 0);
  return number_keepers(comm, piece, keeper);
}

Thinner::Thinner(const Communicator& comm, const Piece& piece)
    : comm_(comm), piece_(piece), traits_(piece.nodes.owned()) {
  const HostHalo halo(comm, piece.nodes);
  std::vector<std::uint64_t> unpaired =
      unpaired_sides(piece.mesh.elements, piece.nodes.size(), piece.nodes.first(), piece.nodes.ghosts());
  halo.merge(unpaired, std::bit_xor<std::uint64_t>{});
  std::vector<NormalSum> normals;
  if (comm.any(piece.mesh.dimension() == 3)) {
    normals = sum_normals(piece, unpaired);
    halo.merge(normals, add);
  }
  bool has_solids = false;
#pragma omp parallel for reduction(|| : has_solids)
  for (Index foot = 0; foot < count(traits_); ++foot) {
    if (piece.level[foot] > 0) continue;
    Trait& trait = traits_[foot];
    while (foot + trait.levels < count(traits_) && piece.level[foot + trait.levels] > 0) ++trait.levels;
    if (!normals.empty() && normals[foot].faces > 0) {
      note_surface(normals[foot], trait);
      has_solids = has_solids || trait.levels == 1;
    } else if (unpaired[foot] != 0) {
      trait.priority = on_edge;
    }
    for (Index node = foot; node < foot + trait.levels; ++node) {
      int priority = piece.port[node] == no_port ? 0 : on_port;
      const float room = 1 - piece.last_fill[node];
      if (room > 0.01F) priority = a_little_dry + static_cast<int>(4 * std::min(room, 0.99F));
      trait.priority = std::max<int>(trait.priority, priority);
    }
  }
  has_solids_ = comm.any(has_solids);
}

std::vector<Thinner::Candidate> Thinner::find_candidates(std::vector<Index>& first_of) const {
  constexpr double fewest_through_a_solid = 8;
  const Vec3 size = piece_.bounds.high - piece_.bounds.low;
  const auto density = [&](double extent) {
    return std::max(1 / spacing_, has_solids_ && extent > 0 ? fewest_through_a_solid / extent : 0);
  };
  const Vec3 scale{density(size.x), density(size.y), density(size.z)};
  std::vector<std::vector<Candidate>> of_threads(omp_get_max_threads());
#pragma omp parallel
  {
    std::vector<Candidate> found;
    std::vector<Index> recent(1 << 14, -1);  // nodes are in spatial order, so most find their box here
#pragma omp for schedule(static)
    for (Index foot = 0; foot < count(traits_); ++foot) {
      if (piece_.level[foot] > 0) continue;
      const Trait trait = traits_[foot];
      const Vec3 arm = piece_.mesh.points[foot] - piece_.bounds.low;
      std::uint64_t box = trait.levels << 8U | trait.facing;
      double off_centre = 0;
      for (const double along : {arm.x * scale.x, arm.y * scale.y, arm.z * scale.z}) {
        const auto whole = static_cast<std::int64_t>(along);
        box = box << bits_per_axis | whole;
        off_centre += (along - whole - 0.5) * (along - whole - 0.5);
      }
      const auto score = static_cast<float>(trait.priority - off_centre);
      Index& known = recent[scramble(box) % (1U << 14U)];
      if (known < 0 || found[known].box != box) {
        known = count(found);
        found.push_back({box, score, foot, foot});
      }
      first_of[foot] = found[known].first;
      if (score > found[known].score) found[known] = {box, score, foot, found[known].first};
    }
    of_threads[omp_get_thread_num()] = std::move(found);
  }
  std::vector<Candidate> all;
  for (const std::vector<Candidate>& found : of_threads) all.append_range(found);
  __gnu_parallel::sort(all.begin(), all.end(), [](const Candidate& a, const Candidate& b) {
    return std::tuple(a.box, -a.score, a.node) < std::tuple(b.box, -b.score, b.node);
  });
  return all;
}

Merger Thinner::merge(double nodes) {
  constexpr int most_tries = 8;
  const double finest = piece_.bounds.diagonal() / ((1 << bits_per_axis) - 1);
  if (spacing_ == 0) spacing_ = piece_.bounds.diagonal() / std::sqrt(2 * nodes);
  std::vector<Index> first_of(traits_.size());
  std::vector<Candidate> found;
  for (int tries = 1;; ++tries) {
    found = find_candidates(first_of);
    double kept = 0;
    for (Index k = 0; k < count(found); ++k) {
      const bool is_best = k == 0 || found[k].box != found[k - 1].box;
      kept += is_best ? traits_[found[k].node].levels : 0;
      if (!is_best) found[k].node = found[k - 1].node;
    }
    const double excess = comm_.combine(kept) / nodes;
    if ((excess <= 1 && (excess > 0.7 || tries > 3)) || tries == most_tries) break;
    spacing_ = std::max(finest, spacing_ * std::pow(excess / 0.88, has_solids_ ? 0.42 : 0.5));
  }

  std::vector<Index> keeper(traits_.size());
  for (const Candidate& candidate : found) keeper[candidate.first] = candidate.node;
#pragma omp parallel for
  for (Index node = 0; node < count(keeper); ++node) {
    const Index first = first_of[node - piece_.level[node]];
    if (first != node) keeper[node] = keeper[first] + piece_.level[node];
  }
  return number_keepers(comm_, piece_, keeper);
}

std::vector<Index> surviving_cells(const Elements& cells, const Merger& merger) {
  std::vector<std::uint8_t> stays(cells.size());
#pragma omp parallel for if (cells.size() > 100'000)
  for (Index e = 0; e < cells.size(); ++e) {
    std::array<Index, max_corners> merged{};
    bool differ = false;
    for (int corner = 0; const Index node : cells.nodes(e)) {
      merged[corner] = merger.number[node];
      differ = differ || merged[corner] != merged[0];
      ++corner;
    }
    stays[e] = differ && survives(cells.kinds[e], merged) ? 1 : 0;
  }
  std::vector<Index> list;
  for (Index e = 0; e < cells.size(); ++e) {
    if (stays[e] != 0) list.push_back(e);
  }
  return list;
}

}  // namespace wetout
