#pragma once
#include "src/case/case.hpp"

namespace wetout {

/// Throws InputError if a model of that many elements, refined and with its plies, is too large for the
/// ranks.
void check_model_size(const Case& input, double elements, int ranks);

/// The same for a built-in shape, before it is made. It counts the fewest plies that any place can have.
void check_shape_size(const Case& input, int ranks);

}  // namespace wetout
