#pragma once
#include "solver/parallel/communicator.hpp"
#include "src/case/whole_mold.hpp"

namespace wetout {

/// Partitions the root's mold, and makes each rank's model of its part: refines it, extrudes its plies,
/// and places gates, vents and sensors on that. Collective; throws InputError on all.
/// @param shares  of the ranks; none for equal ones
Model distribute_model(const Communicator& comm, const Case& input, WholeMold mold,
                       std::vector<double> shares = {});

/// The whole model on this rank, to be filled by multigrid. Its `parts` are what that many ranks would get,
/// or under Schwarz that many subdomains. Throws InputError.
Model model_in_parts(const Case& input, WholeMold mold, int parts);

}  // namespace wetout
