#include "mesh/cluster_graph.hpp"

#include <algorithm>
#include <numeric>
#include <parallel/algorithm>

namespace wetout {

ClusterGraph make_cluster_graph(const Mesh& mesh, Index most_clusters) {
  ClusterGraph graph;
  graph.nodes = count(mesh.points);
  graph.cluster_size = 1 + (graph.nodes - 1) / most_clusters;

  std::vector<std::pair<Index, Index>> pairs;
#pragma omp parallel
  {
    std::vector<std::pair<Index, Index>> mine;
#pragma omp for nowait
    for (Index e = 0; e < mesh.elements.size(); ++e) {
      std::array<Index, max_corners> clusters{};
      auto* end = clusters.begin();
      for (const Index node : mesh.elements.nodes(e)) {
        const Index cluster = node / graph.cluster_size;
        if (std::find(clusters.begin(), end, cluster) != end) continue;
        for (const Index other : std::span(clusters.begin(), end))
          mine.insert(mine.end(), {{cluster, other}, {other, cluster}});
        *end++ = cluster;
      }
    }
#pragma omp critical
    pairs.append_range(mine);
  }
  __gnu_parallel::sort(pairs.begin(), pairs.end());

  graph.offsets.resize(2 + (graph.nodes - 1) / graph.cluster_size);
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    if (k == 0 || pairs[k] != pairs[k - 1]) {
      ++graph.offsets[pairs[k].first + 1];
      graph.neighbours.push_back(pairs[k].second);
      graph.contacts.push_back(0);
    }
    ++graph.contacts.back();
  }
  std::partial_sum(graph.offsets.begin(), graph.offsets.end(), graph.offsets.begin());
  return graph;
}

}  // namespace wetout
