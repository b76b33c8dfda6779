#pragma once
#include "mesh/partition.hpp"
#include "mesh/subdomain.hpp"
#include "solver/parallel/communicator.hpp"

namespace wetout {

/// Partitions the root's mesh and gives each rank its subdomain; the whole is freed. Collective, but
/// only the root's arguments are read.
Subdomain distribute(const Communicator& comm, LabelledMesh whole, const Balance& balance);

}  // namespace wetout
