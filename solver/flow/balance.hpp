#pragma once
#include "solver/flow/state.hpp"

namespace wetout {

/// What the unknowns of a solve are: pressures at one moment, or their integrals over a step.
struct Phase {
  bool is_step = false;
  double start = 0, end = 0;  ///< times, which are equal for a moment
  double span = 0;            ///< of the step, or of the last one [1/Pa]

  /// The unknown where the pressure is 1 Pa.
  [[nodiscard]] WETOUT_HD double scale() const { return is_step ? span : 1; }
};

/// What gravity does to an edge. All is empty without it.
struct Heads {
  std::span<const float>
      head;  ///< the weight of resin from the mold's lowest point up to a node or its front [Pa]
  std::span<const float> brake;        ///< on the conductance to a node of the front
  std::span<const float> least_brake;  ///< of a node and its neighbours
  SetView was_wet;                     ///< as the phase began; gates too
  double scale = 1;

  [[nodiscard]] WETOUT_HD bool acts_on(Index a, Index b) const {
    return !head.empty() && (was_wet.contains(a) || was_wet.contains(b));
  }
  [[nodiscard]] WETOUT_HD double fall(Index from, Index to) const {
    return acts_on(from, to) ? scale * (double{head[from]} - head[to]) : 0;
  }
  /// A negative conductance must shrink as much as any that it leans on, or the matrix would be indefinite.
  [[nodiscard]] WETOUT_HD float factor(Index a, Index b, float conductance) const {
    if (conductance < 0 && !head.empty()) return smaller(least_brake[a], least_brake[b]);
    return acts_on(a, b) ? brake[a] * brake[b] : 1;
  }
};

/// A kernel's view of where resin goes.
struct Balance {
  OperatorView matrix;
  std::span<const Role> role;
  SetView wet;
  Heads heads;
  std::span<const double> room;
  std::span<const double> sink;  ///< the solve's; in a step and at a wet node, the room and more

  /// An edge carries resin only if one of its ends does this.
  [[nodiscard]] WETOUT_HD bool conducts(Index node) const {
    return wet.contains(node) || role[node] == Role::gate;
  }

  [[nodiscard]] WETOUT_HD double flow(Index from, Index to, float conductance,
                                      std::span<const double> x) const {
    return conductance * (x[from] - x[to] + heads.fall(from, to));
  }

  /// Adds up `term(flow out, conductance)` over the node's edges that carry resin.
  template <class Term>
  [[nodiscard]] WETOUT_HD auto sum_flows(Index node, std::span<const double> x, Term term) const {
    const bool own = conducts(node);
    return matrix.edges.sum<2>(node, {}, [&](float c, Index other) {
      return own || conducts(other) ? term(flow(node, other, c, x), c) : decltype(term(0.0, c)){};
    });
  }

  [[nodiscard]] WETOUT_HD double outflow(Index node, std::span<const double> x) const {
    return sum_flows(node, x, [](double out, float /*conductance*/) { return out; });
  }

  [[nodiscard]] WETOUT_HD double room_after(Index node, std::span<const double> w) const {
    return is_wet(role[node]) ? sink[node] + matrix.apply<double>(node, w) : room[node] + outflow(node, w);
  }
};

/// What a node that is not wet is given by its neighbours.
struct Feed {
  double inflow = 0;
  double conductance = 0;  ///< that it comes through

  WETOUT_HD Feed operator+(const Feed& other) const {
    return {inflow + other.inflow, conductance + other.conductance};
  }
};

WETOUT_HD Feed feed_of(const Balance& balance, Index node, std::span<const double> x) {
  Feed feed =
      balance.sum_flows(node, x, [](double out, float c) { return Feed{-out, out < 0 ? larger(c, -c) : 0}; });
  if (!balance.heads.brake.empty()) feed.conductance /= balance.heads.brake[node];
  return feed;
}

}  // namespace wetout
