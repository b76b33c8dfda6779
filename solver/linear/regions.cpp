#include "solver/linear/regions.hpp"

#include "solver/parallel/kernels.hpp"

namespace wetout {
namespace {

/// A union-find forest that many threads may join at once. A parent is never larger than its child, so
/// however the threads interleave, each tree ends with its smallest row as the root.
struct Forest {
  std::span<Index> parent;

  [[nodiscard]] WETOUT_HD Index root_of(Index row) const {
    for (Index up = atomic_read(parent[row]); up != row; up = atomic_read(parent[row])) {
      const Index further = atomic_read(parent[up]);
      if (further != up) atomic_replace(parent[row], up, further);
      row = further;
    }
    return row;
  }

  WETOUT_HD void join(Index a, Index b) const {
    for (a = root_of(a), b = root_of(b); a != b; a = root_of(a), b = root_of(b)) {
      const Index high = larger(a, b);
      if (atomic_replace(parent[high], high, smaller(a, b)) == high) return;
    }
  }
};

struct Plant {
  SparseView edges;
  SetView members;
  Forest forest;
  std::span<GlobalIndex> keys;

  WETOUT_HD void operator()(Index row) const {
    forest.parent[row] = row;
    if (!members.contains(row)) {
      keys[row] = no_region;
      return;
    }
    for (const Index at : edges.entries(row)) {
      const Index other = edges.columns[at];
      if (other < forest.parent[row] && members.contains(other)) forest.parent[row] = other;
    }
  }
};

struct JoinNeighbours {
  SparseView edges;
  SetView members;
  Forest forest;

  WETOUT_HD void operator()(Index row) const {
    for (const Index at : edges.entries(row)) {
      const Index other = edges.columns[at];
      if (other < row && members.contains(other)) forest.join(row, other);
    }
  }
};

struct OfferKey {
  Forest forest;
  std::span<GlobalIndex> keys;

  WETOUT_HD void operator()(Index row) const {
    atomic_lower(keys[forest.root_of(row)], atomic_read(keys[row]));
  }
};

struct TakeKey {
  Forest forest;
  std::span<GlobalIndex> keys;

  WETOUT_HD void operator()(Index row) const {
    const Index root = forest.root_of(row);
    if (root != row) keys[row] = keys[root];
  }
};

struct DiffersFromRoot {
  Forest forest;
  std::span<const GlobalIndex> keys;

  WETOUT_HD Index operator()(Index row) const { return keys[row] != keys[forest.root_of(row)] ? 1 : 0; }
};

}  // namespace

void label_regions(const Communicator& comm, Executor& exec, Operator& graph, const RowSet& members,
                   std::span<GlobalIndex> keys) {
  Array<Index> parents(exec, graph.size());
  const Forest forest{parents};
  for_each(exec, graph.size(), Plant{graph.edges, members, forest, keys});
  for_each(exec, members.all(), JoinNeighbours{graph.edges, members, forest});
  // Each round carries the smallest keys across one more rank.
  do {
    for_each(exec, members.all(), OfferKey{forest, keys});
    for_each(exec, members.all(), TakeKey{forest, keys});
    graph.halo.forward(keys);
  } while (comm.any(reduce(exec, members.all(), DiffersFromRoot{forest, keys}) > 0));
}

}  // namespace wetout
