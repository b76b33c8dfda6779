#pragma once
#include "solver/flow/model.hpp"
#include "solver/linear/operator.hpp"

namespace wetout {

/// A mold as the fill sees it: nodes that hold resin, joined by edges that conduct it. The owned nodes
/// are the subdomain's, in its order; the ghosts are the other ends of their edges.
struct Network {
  Operator conductance;  ///< K
  Array<double> pores;   ///< V, of the owned nodes [m^3]
};

/// Collective.
Network assemble_network(const Communicator& comm, Executor& exec, const Model& model);

}  // namespace wetout
