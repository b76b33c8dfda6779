#include "solver/linear/aggregation.hpp"

#include <cmath>

#include "solver/linear/sparse_assembly.hpp"

namespace wetout {
namespace {

constexpr Index no_aggregate = -1;
constexpr float smoothing_weight = 2.0F / 3;

// A row's key in the search for roots: one of these two, or in between while it is undecided.
constexpr std::uint32_t covered = 0;
constexpr std::uint32_t root = ~0U;

struct MeasureRow {
  SparseView edges;
  std::span<float> root_of_strongest;

  WETOUT_HD void operator()(Index row) const {
    float strongest = 0;
    for (const Index at : edges.entries(row)) strongest = larger(strongest, edges.values[at]);
    root_of_strongest[row] = std::sqrt(strongest);
  }
};

struct MarkStrong {
  SparseView edges;
  std::span<const float> root_of_strongest;
  float threshold;
  std::span<bool> strong;

  WETOUT_HD void operator()(Index row) const {
    const float bar = threshold * root_of_strongest[row];
    for (const Index at : edges.entries(row)) {
      strong[at] = edges.values[at] > bar * root_of_strongest[edges.columns[at]];
    }
  }
};

struct StrongGraph {
  SparseView edges;
  std::span<const bool> strong;
  Index owned;

  [[nodiscard]] WETOUT_HD bool joins_owned(Index at) const { return strong[at] && edges.columns[at] < owned; }

  /// Over the row and the owned rows that it is strongly joined to.
  [[nodiscard]] WETOUT_HD std::uint32_t largest_near(Index row, std::span<const std::uint32_t> keys) const {
    std::uint32_t largest = keys[row];
    for (const Index at : edges.entries(row)) {
      largest = larger(largest, keys[joins_owned(at) ? edges.columns[at] : row]);
    }
    return largest;
  }
};

struct DrawKey {
  SparseView edges;
  std::span<std::uint32_t> keys;

  WETOUT_HD void operator()(Index row) const {
    std::uint32_t key = row + 1;  // each step below is one to one, so no two rows draw the same key
    key = (key ^ key >> 16U) * 0x7FEB352DU;
    key = (key ^ key >> 15U) * 0x846CA68BU;
    keys[row] = edges.lengths[row] == 0 ? covered : smaller(key ^ key >> 16U, root - 1);
  }
};

struct LookOneEdge {
  StrongGraph graph;
  std::span<const std::uint32_t> keys;
  std::span<std::uint32_t> seen;
  SetView looking;

  WETOUT_HD void operator()(Index row) const {
    seen[row] = graph.largest_near(row, keys);
    if (seen[row] == root || seen[row] == covered) looking.erase(row);
  }
};

/// Returns 1 if the row stays undecided.
struct LookTwoEdges {
  StrongGraph graph;
  std::span<const std::uint32_t> seen;
  std::span<std::uint32_t> keys;
  SetView undecided;

  WETOUT_HD Index operator()(Index row) const {
    const std::uint32_t largest = graph.largest_near(row, seen);
    if (largest != root && largest != keys[row]) return 1;
    keys[row] = largest == root || largest == covered ? covered : root;
    undecided.erase(row);
    return 0;
  }
};

struct FlagRoot {
  std::span<const std::uint32_t> keys;
  std::span<std::int64_t> flags;

  WETOUT_HD void operator()(Index row) const { flags[row] = keys[row] == root ? 1 : 0; }
};

struct NumberRoot {
  std::span<const std::uint32_t> keys;
  std::span<const std::int64_t> numbers;
  GlobalIndex first;
  std::span<Index> aggregate;

  WETOUT_HD void operator()(Index row) const {
    aggregate[row] = keys[row] == root ? static_cast<Index>(first + numbers[row]) : no_aggregate;
  }
};

/// A row with no aggregate joins that of its strongest neighbour that has one.
struct JoinNeighbour {
  StrongGraph graph;
  std::span<const Index> before;
  std::span<Index> after;

  WETOUT_HD void operator()(Index row) const {
    after[row] = before[row];
    if (before[row] != no_aggregate) return;
    float strongest = 0;
    for (const Index at : graph.edges.entries(row)) {
      if (!graph.joins_owned(at) || graph.edges.values[at] <= strongest) continue;
      const Index offered = before[graph.edges.columns[at]];
      if (offered == no_aggregate) continue;
      strongest = graph.edges.values[at];
      after[row] = offered;
    }
  }
};

/// One damped Jacobi sweep over the aggregates' indicator functions. It follows only strong edges, which
/// keeps the coarse matrices of thin laminates sparse.
struct SmoothedIndicator {
  StrongGraph graph;
  std::span<const Index> aggregate;

  template <class Add>
  WETOUT_HD void operator()(Index row, Add add) const {
    const Index own = aggregate[row];
    if (own == no_aggregate) return;
    const SparseView& edges = graph.edges;
    float total = 0;
    for (const Index at : edges.entries(row)) total += graph.strong[at] ? edges.values[at] : 0;
    float kept = 1;
    for (const Index at : edges.entries(row)) {
      const Index other = aggregate[edges.columns[at]];
      if (!graph.strong[at] || other == own || other == no_aggregate) continue;
      const float share = smoothing_weight * (edges.values[at] / total);
      add(row, other, share);
      kept -= share;
    }
    add(row, own, kept);
  }
};

Array<bool> strong_edges(Executor& exec, Operator& matrix, float threshold) {
  Array<float> root_of_strongest(exec, matrix.size());
  for_each(exec, matrix.owned, MeasureRow{matrix.edges, root_of_strongest});
  matrix.halo.forward(root_of_strongest);
  Array<bool> strong(exec, matrix.edges.stored());
  for_each(exec, matrix.owned, MarkStrong{matrix.edges, root_of_strongest, threshold, strong});
  return strong;
}

/// Luby's independent set at distance two: a row becomes a root when it has the largest key in reach.
Array<std::uint32_t> find_roots(Executor& exec, const StrongGraph& graph) {
  Array<std::uint32_t> keys(exec, graph.owned);
  Array<std::uint32_t> seen(exec, graph.owned);
  RowSet looking(exec, graph.owned);
  RowSet undecided(exec, graph.owned);
  looking.insert(graph.owned);
  undecided.insert(graph.owned);
  for_each(exec, graph.owned, DrawKey{graph.edges, keys});
  do {
    for_each(exec, looking.all(), LookOneEdge{graph, keys, seen, looking});
  } while (reduce(exec, undecided.all(), LookTwoEdges{graph, seen, keys, undecided}) > 0);
  return keys;
}

}  // namespace

Coarsening coarsen(const Communicator& comm, Executor& exec, Operator& matrix, float threshold) {
  const Index owned = matrix.owned;
  const Array<bool> strong = strong_edges(exec, matrix, threshold);
  const StrongGraph graph{matrix.edges, strong, owned};
  const Array<std::uint32_t> keys = find_roots(exec, graph);

  Array<std::int64_t> numbers(exec, owned + 1);
  for_each(exec, owned, FlagRoot{keys, numbers});
  IndexMap aggregates(comm, static_cast<Index>(lay_end_to_end(exec, numbers)));
  Array<Index> aggregate(exec, matrix.size());
  Array<Index> halfway(exec, owned);
  for_each(exec, owned, NumberRoot{keys, numbers, aggregates.first(), aggregate});
  for_each(exec, owned, JoinNeighbour{graph, aggregate, halfway});
  for_each(exec, owned, JoinNeighbour{graph, halfway, aggregate});
  matrix.halo.forward(aggregate);
  return {std::move(aggregates), assemble(exec, matrix.size(), owned, SmoothedIndicator{graph, aggregate})};
}

}  // namespace wetout
