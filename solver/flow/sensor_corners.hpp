#pragma once
#include "solver/flow/probes.hpp"

namespace wetout {

/// The owned nodes that the sensors are read from.
std::vector<Probes::Corner> find_corners(const Model& model);

}  // namespace wetout
