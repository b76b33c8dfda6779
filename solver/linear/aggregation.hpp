#pragma once
#include "solver/linear/operator.hpp"

namespace wetout {

/// One step of smoothed aggregation.
struct Coarsening {
  IndexMap aggregates;  ///< without ghosts; an aggregate's rows all lie on the rank that owns it
  /// From aggregates, by global index, to the owned rows. Its rows sum to 1, except that of a row with
  /// no edges, which is in no aggregate. The ghosts' rows are empty.
  Sparse prolongator;
};

/// Groups the rows round roots that are at least three strong edges apart. Collective.
/// @param threshold  an edge is strong from this share of the strongest edges at its ends
Coarsening coarsen(const Communicator& comm, Executor& exec, Operator& matrix, float threshold);

}  // namespace wetout
