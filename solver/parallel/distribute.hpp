#pragma once
#include "mesh/subdomain.hpp"
#include "solver/parallel/communicator.hpp"

namespace wetout {

/// Gives each rank its subdomain of the root's mesh, and frees the whole. Collective, but only the
/// root's arguments are read, and on one rank not even the partition.
Subdomain distribute(const Communicator& comm, LabelledMesh whole, const std::vector<int>& rank_of_node);

}  // namespace wetout
