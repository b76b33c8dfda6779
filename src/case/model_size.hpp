#pragma once
#include "solver/parallel/plan.hpp"
#include "src/case/whole_mold.hpp"

namespace wetout {

/// Throws InputError if the root's mold, refined and with its plies, is too large for the ranks. Collective.
void check_model_size(const Communicator& comm, const Case& input, const WholeMold& mold);

/// The same for a built-in shape, before it is made. It counts the fewest plies that any place can have.
void check_shape_size(const Case& input, int ranks);

/// Throws InputError if a host could never hold its share of the nodes. Linux would grant the memory, and
/// kill the job without a word once it is used. Collective.
void check_memory(const Communicator& comm, const Case& input, const Plan& plan, GlobalIndex nodes);

}  // namespace wetout
