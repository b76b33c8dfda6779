#pragma once
#include "solver/flow/state.hpp"

namespace wetout {

/// Dates the nodes that the front passed in a step. The state must have the step's wet nodes and its
/// final pressure, but still the time and the room from before it.
void record_arrivals(Executor& exec, const Network& network, State& state, std::span<const double> w,
                     double duration, double viscosity);

}  // namespace wetout
