#include "solver/flow/delaunay.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "mesh/vec3.hpp"
#include "solver/parallel/host_device.hpp"

namespace wetout {
namespace {

/// Four points on a circle must not flip back and forth on round-off.
bool needs_flip(double cotangent, double twins_cotangent) { return cotangent + twins_cotangent < -1e-9; }

double cotangent_at(Vec3 corner, Vec3 a, Vec3 b) {
  return dot(a - corner, b - corner) / norm(cross(a - corner, b - corner));
}

/// An open side, as it is shown to the rank that owns the lower of its ends.
struct Offer {
  GlobalIndex low, high;
  double cotangent;
  int fabric;
  int rank;
  Index side;
};

/// What that rank answers.
struct Verdict {
  Index side;
  Index twin;  ///< or Triangle::locked, or Triangle::open if the triangle is to move
  int destination;
};

class Triangulation {
 public:
  Triangulation(const Communicator& comm, const IndexMap& nodes, std::vector<Triangle>& triangles)
      : comm_(comm), nodes_(nodes), triangles_(triangles) {}

  /// Pairs up the sides that no other rank can have, and queues those that need a flip.
  void link_inner_sides() {
    std::vector<std::uint8_t> shared(nodes_.size());
    for (const Route& route : nodes_.halo_routes(comm_)) {
      for (const Index node : route.send) shared[node] = 1;
      for (const Index node : route.receive) shared[node] = 1;
    }
    const auto for_each_inner_side = [&](auto visit) {
#pragma omp parallel for
      for (Index side = 0; side < sides(); ++side) {
        if (twin(side) != Triangle::open) continue;
        const Index low = nodes_.local(ends(side).first);
        const Index high = nodes_.local(ends(side).second);
        if (shared[low] == 0 || shared[high] == 0) visit(low, high, side);
      }
    };
    std::vector<Index> starts(nodes_.size() + 2);
    for_each_inner_side([&](Index low, Index /*high*/, Index /*side*/) { atomic_add(starts[low + 2], 1); });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<std::pair<Index, Index>> by_low_end(starts.back());
    for_each_inner_side([&](Index low, Index high, Index side) {
      by_low_end[atomic_add(starts[low + 1], 1)] = {high, side};
    });

#pragma omp parallel for
    for (Index node = 0; node < nodes_.size(); ++node) {
      const auto end = by_low_end.begin() + starts[node + 1];
      std::sort(by_low_end.begin() + starts[node], end);
      for (auto run = by_low_end.begin() + starts[node], next = run; run != end; run = next) {
        for (; next != end && next->first == run->first; ++next) twin(next->second) = Triangle::locked;
        if (next - run == 2 && fabric(run[0].second) == fabric(run[1].second))
          link(run[0].second, run[1].second);
      }
    }
    for (Index side = 0; side < sides(); ++side) {
      if (twin(side) > side && needs_flip(cotangent(side), cotangent(twin(side)))) queue_.push_back(side);
    }
  }

  void flip_queued() {
    // Far more than any fabric needs; a bound only in case round-off on a sliver makes a cycle.
    for (std::int64_t left = 1000 * std::int64_t{sides()}; !queue_.empty() && left > 0; --left) {
      const Index side = queue_.back();
      queue_.pop_back();
      if (twin(side) >= 0 && needs_flip(cotangent(side), cotangent(twin(side)))) flip(side);
    }
  }

  /// Links, locks or brings together the open sides. Returns whether any rank has more to do.
  bool settle_open_sides() {
    std::vector<std::vector<Offer>> offers(comm_.size());
    for (Index side = 0; side < sides(); ++side) {
      if (twin(side) != Triangle::open) continue;
      const auto [low, high] = ends(side);
      offers[nodes_.owner(low)].push_back({low, high, cotangent(side), fabric(side), comm_.rank(), side});
    }
    std::vector<Verdict> moves;
    for (const std::vector<Verdict>& verdicts : comm_.deliver(judge(comm_.deliver(std::move(offers))))) {
      for (const Verdict& verdict : verdicts) {
        twin(verdict.side) = verdict.twin;
        if (verdict.twin >= 0) queue_.push_back(verdict.side);
        if (verdict.twin == Triangle::open) moves.push_back(verdict);
      }
    }
    std::vector<std::vector<Triangle>> leaving(comm_.size());
    for (const Verdict& move : moves) {
      if (fabric(move.side) != Triangle::gone) leaving[move.destination].push_back(detach(move.side / 3));
    }
    for (const std::vector<Triangle>& arrived : comm_.deliver(std::move(leaving))) {
      triangles_.append_range(arrived);
    }
    return comm_.any(!queue_.empty() || !moves.empty());
  }

 private:
  [[nodiscard]] Index sides() const { return 3 * count(triangles_); }
  Index& twin(Index side) { return triangles_[side / 3].twins[side % 3]; }
  double& cotangent(Index side) { return triangles_[side / 3].cotangents[side % 3]; }
  GlobalIndex& opposite(Index side) { return triangles_[side / 3].nodes[side % 3]; }
  [[nodiscard]] int fabric(Index side) const { return triangles_[side / 3].fabric; }
  static Index next(Index side) { return side % 3 == 2 ? side - 2 : side + 1; }
  std::pair<GlobalIndex, GlobalIndex> ends(Index side) {
    return std::minmax(opposite(next(side)), opposite(next(next(side))));
  }
  void link(Index side, Index other) {
    twin(side) = other;
    if (other >= 0) twin(other) = side;
  }

  /// Turns triangles (a, b, c) and (a, b, d) into (a, d, c) and (c, b, d). Sides are named here by the
  /// corners opposite them.
  void flip(Index c) {
    const Index d = twin(c);
    if (opposite(c) == opposite(d)) return;
    const Index a1 = next(c);
    const Index b1 = next(a1);
    const bool same_winding = opposite(next(d)) == opposite(a1);
    const Index a2 = same_winding ? next(d) : next(next(d));
    const Index b2 = same_winding ? next(next(d)) : next(d);

    const Vec3 at_a{0, 0, 0};
    const Vec3 at_b{1, 0, 0};
    const Vec3 at_c = Vec3{cotangent(a1), 1, 0} / (cotangent(a1) + cotangent(b1));
    const Vec3 at_d = Vec3{cotangent(a2), -1, 0} / (cotangent(a2) + cotangent(b2));
    opposite(b1) = opposite(d);
    opposite(a2) = opposite(c);
    cotangent(a1) = cotangent_at(at_a, at_c, at_d);
    cotangent(b1) = cotangent_at(at_d, at_a, at_c);
    cotangent(c) = cotangent_at(at_c, at_a, at_d);
    cotangent(a2) = cotangent_at(at_c, at_b, at_d);
    cotangent(b2) = cotangent_at(at_b, at_c, at_d);
    cotangent(d) = cotangent_at(at_d, at_b, at_c);
    link(c, twin(b2));
    link(d, twin(a1));
    link(a1, b2);
    queue_.insert(queue_.end(), {c, d, b1, a2});
  }

  /// Triangles only ever move to lower ranks, so this ends.
  [[nodiscard]] std::vector<std::vector<Verdict>> judge(
      const std::vector<std::vector<Offer>>& from_ranks) const {
    std::vector<Offer> offers;
    for (const std::vector<Offer>& some : from_ranks) offers.append_range(some);
    const auto edge = [](const Offer& offer) { return std::pair(offer.low, offer.high); };
    std::ranges::stable_sort(offers, {}, edge);

    std::vector<std::vector<Verdict>> verdicts(comm_.size());
    for (auto run = offers.begin(), next = run; run != offers.end(); run = next) {
      while (next != offers.end() && edge(*next) == edge(*run)) ++next;
      if (next - run != 2 || run[0].fabric != run[1].fabric) {
        for (const Offer& offer : std::span(run, next))
          verdicts[offer.rank].push_back({offer.side, Triangle::locked, 0});
      } else if (run[0].rank == run[1].rank) {
        verdicts[run[0].rank].push_back({run[0].side, run[1].side, 0});
        verdicts[run[1].rank].push_back({run[1].side, run[0].side, 0});
      } else if (needs_flip(run[0].cotangent, run[1].cotangent)) {
        verdicts[run[1].rank].push_back({run[1].side, Triangle::open, run[0].rank});
      }
    }
    return verdicts;
  }

  Triangle detach(Index triangle) {
    for (Index& other : triangles_[triangle].twins) {
      if (other >= 0) other = twin(other) = Triangle::open;
    }
    const Triangle leaving = triangles_[triangle];
    triangles_[triangle].fabric = Triangle::gone;
    triangles_[triangle].twins.fill(Triangle::locked);
    return leaving;
  }

  const Communicator& comm_;
  const IndexMap& nodes_;
  std::vector<Triangle>& triangles_;
  std::vector<Index> queue_;  ///< sides that may need a flip
};

}  // namespace

void flip_to_delaunay(const Communicator& comm, const IndexMap& nodes, std::vector<Triangle>& triangles) {
  Triangulation triangulation(comm, nodes, triangles);
  triangulation.link_inner_sides();
  do {
    triangulation.flip_queued();
  } while (comm.size() > 1 && triangulation.settle_open_sides());
}

}  // namespace wetout
