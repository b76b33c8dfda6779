#pragma once
#include "solver/flow/state.hpp"

// The resin's accounts: what flows now, and what a step has moved. All calls are collective.
namespace wetout {

/// Flow rates times the viscosity [Pa m^3], at the state's pressure.
struct Flows {
  double from_gates = 0;
  double into_front = 0;
  double power = 0;  ///< `p' K p`, the scale of a solve's energy

  WETOUT_HD Flows operator+(const Flows& other) const {
    return {from_gates + other.from_gates, into_front + other.into_front, power + other.power};
  }
};
Flows measure_flows(const Communicator& comm, Executor& exec, const Network& network, const State& state);

/// Once all reachable nodes are wet, each one's `total_w` grows in step with its pressure, and the one
/// that is nearest zero filled last. The vents' own nodes then fill from what reaches any vent.
/// Returns the time from the step's end until all that is done, over the viscosity; mostly negative.
/// @param step  the step's duration over the viscosity
double remaining_until_full(const Communicator& comm, Executor& exec, const Network& network, const State& state,
                            std::span<const double> w, double step);

/// Moves the resin: `room += K w`. Updates the state's `total_w`, `resin` and `worst_misfill`.
void commit(const Communicator& comm, Executor& exec, const Network& network, State& state, std::span<const double> w);

/// Fills the vents' nodes that are not yet full, out of what the others have let through.
void fill_vents(const Communicator& comm, Executor& exec, const Network& network, State& state);

}  // namespace wetout
