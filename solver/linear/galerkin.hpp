#pragma once
#include "solver/linear/hierarchy.hpp"

// Keeps the hierarchy's values true as rows are freed and held. Only rows near a change are computed
// again, so the cost follows the length of the front and not the size of the mold.
namespace wetout {

/// Sets the leak and the smoother in the level's changed rows.
void update_smoother(Executor& exec, Level& level);

/// Sets the coarse matrix to `P' A P` wherever the fine level's changed rows reach, makes those the
/// coarse level's changed rows, and updates its free rows and its smoother. Collective.
void update_coarse_level(Executor& exec, Level& fine, Level& coarse);

}  // namespace wetout
