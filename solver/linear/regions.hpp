#pragma once
#include "solver/linear/operator.hpp"

namespace wetout {

inline constexpr GlobalIndex no_region = -1;

/// Finds the connected regions of a set of rows, across ranks. Each member's label is the smallest key
/// in its region; other rows get `no_region`. Collective.
/// @param members  with its ghosts up to date
/// @param keys     for owned rows and ghosts, 0 or more; they are turned into the labels
void label_regions(const Communicator& comm, Executor& exec, Operator& graph, const RowSet& members,
                   std::span<GlobalIndex> keys);

}  // namespace wetout
