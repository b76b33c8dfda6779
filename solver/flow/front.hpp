#pragma once
#include "solver/flow/spill.hpp"
#include "solver/linear/cg.hpp"

namespace wetout {

/// Finds where the front stands at the end of a step. With `w` the integral of pressure over viscosity
/// during the step, that is the complementarity problem
///
///     room' = room + K w,   w >= 0,   room' >= 0,   w room' = 0,   w given at the gates.
///
/// All calls are collective.
class Front {
 public:
  Front(const Communicator& comm, Executor& exec, Network& network, State& state, SolverOptions options);

  /// Spills and solves in turn until no node is more than a few of its own pore volumes off.
  /// @param w          a prediction, and then the answer
  /// @param tolerance  of each solve, as the energy of its error
  void settle(std::span<double> w, double tolerance);

  /// Solves `K x + sink = 0` on the wet nodes.
  void solve(std::span<double> x, std::span<const double> sink, double tolerance);

  /// Makes the step's wet nodes final, and drops from the band what the next step need not look at.
  void close_step();

  [[nodiscard]] GlobalIndex wet_nodes() const { return wet_nodes_; }

 private:
  /// Lets the solver follow the roles. Returns whether any node changed sides.
  bool follow_roles(std::span<double> w);

  Communicator comm_;
  Executor& exec_;
  Network& network_;
  State& state_;
  ConjugateGradients solver_;
  Spill spill_;
  GlobalIndex wet_nodes_ = 0;
};

}  // namespace wetout
