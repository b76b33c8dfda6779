#pragma once
#include <span>
#include <vector>

#include "mesh/mesh.hpp"

namespace wetout {

/// What a partition must balance.
struct Balance {
  std::vector<double> shares;  ///< of the work, for each part; positive, in any scale
  int constraints = 1;         ///< how many kinds of work there are, each to be shared out alike
  std::vector<int> weights;    ///< [node * constraints + kind]; empty if every node counts 1
};

/// The part of each node, by METIS. A mesh too small to feed every part leaves the last ones empty.
std::vector<int> partition_nodes(const Mesh& mesh, const Balance& balance);

}  // namespace wetout
