#pragma once
#include <vector>

#include "mesh/mesh.hpp"

namespace wetout {

/// Runs of consecutive nodes, joined where they share an element. In a mesh ordered for locality they are
/// small patches, and stand in for the nodes wherever a coarse view is enough.
struct ClusterGraph {
  Index nodes = 0;
  Index cluster_size = 1;  ///< node n is in cluster n / cluster_size
  std::vector<Index> offsets{0};
  std::vector<Index> neighbours;
  std::vector<Index> contacts;  ///< for each neighbour, how many elements join the two

  [[nodiscard]] Index size() const { return count(offsets) - 1; }
  [[nodiscard]] Index nodes_in(Index cluster) const {
    return std::min(cluster_size, nodes - cluster * cluster_size);
  }
};

/// With clusters as small as `most_clusters` allows.
ClusterGraph make_cluster_graph(const Mesh& mesh, Index most_clusters);

}  // namespace wetout
