#pragma once
#include <algorithm>
#include <vector>

#include "solver/parallel/executor.hpp"
#include "solver/parallel/index_map.hpp"

namespace wetout {

/// A conductance between two nodes [m^3]: the flow along it is this times the fall in pressure, over
/// the viscosity. It is the negative of K's entry. Several edges between the same nodes add up.
template <class Node>
struct Edge {
  Node a, b;
  float conductance;
};

/// Edges as elements give them, before they are merged into a matrix.
struct alignas(64) EdgeList {               // threads fill neighbouring lists
  std::vector<Edge<Index>> inner;           ///< between owned nodes
  std::vector<Edge<GlobalIndex>> crossing;  ///< with an end on another rank

  void add(const IndexMap& nodes, GlobalIndex a, GlobalIndex b, double conductance) {
    if (nodes.owns(a) && nodes.owns(b)) {
      inner.push_back({nodes.local(a), nodes.local(b), static_cast<float>(conductance)});
    } else {
      crossing.push_back({a, b, static_cast<float>(conductance)});
    }
  }
};

/// Calls `add_edges(item, list)` for each item, on all threads, and appends the lists to `lists`.
template <class AddEdges>
void collect_edges(Index items, std::vector<EdgeList>& lists, AddEdges add_edges) {
  constexpr Index chunk_size = 1 << 13;
  const Index first = count(lists);
  const Index chunks = (items + chunk_size - 1) / chunk_size;
  lists.resize(first + chunks);
#ifdef _OPENMP
#pragma omp parallel for schedule(dynamic)
#endif
  for (Index chunk = 0; chunk < chunks; ++chunk) {
    EdgeList& list = lists[first + chunk];
    const Index end = std::min(items, (chunk + 1) * chunk_size);
    for (Index item = chunk * chunk_size; item < end; ++item) add_edges(item, list);
    list.inner.shrink_to_fit();
  }
}

}  // namespace wetout
