#pragma once
#include "solver/flow/state.hpp"
#include "solver/linear/cg.hpp"
#include "solver/linear/obstacle.hpp"
#include "solver/parallel/reduction.hpp"

namespace wetout {

/// The resin that a guess at a step's `w` puts where there is no room for it.
struct Surplus {
  double volume = 0;  ///< on dry nodes [m^3]
  Largest worst;      ///< in a node's own pore volumes

  WETOUT_HD Surplus operator+(const Surplus& other) const {
    return {volume + other.volume, worst + other.worst};
  }
};

/// Finds where the front stands at the end of a step. With `w` the integral of pressure over viscosity
/// during the step, that is the complementarity problem
///
///     room' = room + K w,   w >= 0,   room' >= 0,   w room' = 0,   w given at the gates.
///
/// A solve on any set of wet nodes, with its negative values cut off, lies below the answer and leaves a
/// surplus of resin at its edge. Spilling that surplus gives a better set, so the front closes in on its
/// place from behind. All calls are collective.
class Front {
 public:
  Front(const Communicator& comm, Executor& exec, Network& network, State& state, SolverOptions options);

  /// Spills and solves in turn until no node is more than a few of its own pore volumes off.
  /// @param w          a prediction, and then the answer
  /// @param tolerance  of each solve, as the energy of its error
  /// @param volume     of resin that the step is expected to bring
  void settle(std::span<double> w, double tolerance, double volume);

  /// Solves `K x + sink = 0` on the wet nodes.
  void solve(std::span<double> x, std::span<const double> sink, Tolerance tolerance);

  /// Makes the step's wet nodes final, and drops from the band what the next step need not look at.
  void close_step();

  [[nodiscard]] GlobalIndex wet_nodes() const { return wet_nodes_; }

 private:
  /// Spreads what `w` overfills into the dry nodes beyond. Returns how much that was.
  Surplus spill(std::span<double> w);
  /// In a node's own pore volumes.
  [[nodiscard]] double worst_misfill(std::span<const double> w);
  /// Lets the solver follow the roles.
  void follow_roles();

  Communicator comm_;
  Executor& exec_;
  Network& network_;
  State& state_;
  Hierarchy hierarchy_;
  Obstacle obstacle_;
  ConjugateGradients solver_;
  GlobalIndex wet_nodes_ = 0;
};

}  // namespace wetout
