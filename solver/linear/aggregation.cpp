#include "solver/linear/aggregation.hpp"

#include <cmath>

#include "solver/linear/sparse_assembly.hpp"

namespace wetout {
namespace {

constexpr Index no_aggregate = -1;
constexpr float smoothing_weight = 0.92F;  // about 4/3 over the largest eigenvalue of the scaled matrix
/// Merging along columns first keeps the coarse levels as sparse as a shell's, and halves a laminate's time.
/// It takes more iterations the weaker the links are beside the plane's edges, and at this share breaks even.
constexpr float least_links = 0.02F;

// A row's key in the search for roots: one of these two, or in between while it is undecided.
constexpr std::uint32_t covered = 0;
constexpr std::uint32_t root = ~0U;

/// The edges that join the rows of a column.
struct Links {
  SetView stacked;
  Index owned;

  [[nodiscard]] WETOUT_HD bool has(Index row, Index other) const {
    const Index upper = larger(row, other);
    return stacked.words != nullptr && upper == smaller(row, other) + 1 && upper < owned &&
           stacked.contains(upper);
  }
};

/// The root of a row's strongest edge; or, if it is to be merged along its column, minus that of its
/// strongest link.
struct MeasureRow {
  SparseView edges;
  Links links;
  std::span<float> measure;

  WETOUT_HD void operator()(Index row) const {
    float strongest = 0;
    float link = 0;
    float both_links = 0;  // a surface has half the edges in the plane, and half the links
    for (const Index at : edges.entries(row)) {
      strongest = larger(strongest, edges.values[at]);
      if (!links.has(row, edges.columns[at])) continue;
      link = larger(link, edges.values[at]);
      both_links += edges.values[at];
    }
    measure[row] = both_links > least_links * strongest ? -std::sqrt(link) : std::sqrt(strongest);
  }
};

struct MarkStrong {
  SparseView edges;
  Links links;
  std::span<const float> measure;
  float threshold;
  std::span<bool> strong;

  WETOUT_HD void operator()(Index row) const {
    const float bar = threshold * std::fabs(measure[row]);
    for (const Index at : edges.entries(row)) {
      const Index other = edges.columns[at];
      strong[at] = edges.values[at] > bar * std::fabs(measure[other]) &&
                   (smaller(measure[row], measure[other]) >= 0 || links.has(row, other));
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

/// A row is a candidate if it and enough of its strong neighbours are in no aggregate yet.
struct DrawKey {
  StrongGraph graph;
  std::span<const Index> root_of;
  int fewest_neighbours;
  std::span<std::uint32_t> keys;
  SetView looking, undecided;

  WETOUT_HD void operator()(Index row) const {
    if (root_of[row] != no_aggregate || graph.edges.lengths[row] == 0) return;
    looking.insert(row);
    int neighbours = 0;
    for (const Index at : graph.edges.entries(row)) {
      if (graph.joins_owned(at) && root_of[graph.edges.columns[at]] == no_aggregate) ++neighbours;
    }
    if (neighbours < fewest_neighbours) return;
    std::uint32_t key = row + 1;  // each step below is one to one, so no two rows draw the same key
    key = (key ^ key >> 16U) * 0x7FEB352DU;
    key = (key ^ key >> 15U) * 0x846CA68BU;
    keys[row] = smaller(key ^ key >> 16U, root - 1);
    undecided.insert(row);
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
    keys[row] = largest == root ? covered : root;
    undecided.erase(row);
    return 0;
  }
};

/// A root and those of its strong neighbours that are in no aggregate make one.
struct GatherRoundRoot {
  StrongGraph graph;
  std::span<const std::uint32_t> keys;
  std::span<Index> root_of;

  WETOUT_HD void operator()(Index row) const {
    if (root_of[row] != no_aggregate) return;
    for (const Index at : graph.edges.entries(row)) {
      if (graph.joins_owned(at) && keys[graph.edges.columns[at]] == root)
        root_of[row] = graph.edges.columns[at];
    }
    if (keys[row] == root) root_of[row] = row;
  }
};

struct Unassign {
  std::span<Index> root_of;

  WETOUT_HD void operator()(Index row) const { root_of[row] = no_aggregate; }
};

struct FlagRoot {
  std::span<const Index> root_of;
  std::span<std::int64_t> flags;

  WETOUT_HD void operator()(Index row) const { flags[row] = root_of[row] == row ? 1 : 0; }
};

/// A row with no aggregate joins that of its strongest neighbour that has one.
struct NumberAggregate {
  StrongGraph graph;
  std::span<const Index> root_of;
  std::span<const std::int64_t> numbers;
  GlobalIndex first;
  std::span<Index> aggregate;

  WETOUT_HD void operator()(Index row) const {
    const Index own = root_of[row] != no_aggregate ? root_of[row] : strongest_offer(row);
    aggregate[row] = own == no_aggregate ? no_aggregate : static_cast<Index>(first + numbers[own]);
  }

  [[nodiscard]] WETOUT_HD Index strongest_offer(Index row) const {
    Index best = no_aggregate;
    float strongest = 0;
    for (const Index at : graph.edges.entries(row)) {
      if (!graph.joins_owned(at) || graph.edges.values[at] <= strongest) continue;
      const Index offered = root_of[graph.edges.columns[at]];
      if (offered == no_aggregate) continue;
      strongest = graph.edges.values[at];
      best = offered;
    }
    return best;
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
  const Links links{matrix.stacked, matrix.owned};
  Array<float> measure(exec, matrix.size());
  for_each(exec, matrix.owned, MeasureRow{matrix.edges, links, measure});
  matrix.halo.forward(measure);
  Array<bool> strong(exec, matrix.edges.stored());
  for_each(exec, matrix.owned, MarkStrong{matrix.edges, links, measure, threshold, strong});
  return strong;
}

/// Makes aggregates among the rows that have none, round roots that are at least three edges apart. By
/// Luby's method: a candidate becomes a root when it has the largest key within two edges.
void add_aggregates(Executor& exec, const StrongGraph& graph, int fewest_neighbours, Array<Index>& root_of) {
  Array<std::uint32_t> keys(exec, graph.owned);
  Array<std::uint32_t> seen(exec, graph.owned);
  RowSet looking(exec, graph.owned);
  RowSet undecided(exec, graph.owned);
  for_each(exec, graph.owned, DrawKey{graph, root_of, fewest_neighbours, keys, looking, undecided});
  do {
    for_each(exec, looking.all(), LookOneEdge{graph, keys, seen, looking});
  } while (reduce(exec, undecided.all(), LookTwoEdges{graph, seen, keys, undecided}) > 0);
  for_each(exec, graph.owned, GatherRoundRoot{graph, keys, root_of});
}

}  // namespace

Coarsening coarsen(const Communicator& comm, Executor& exec, Operator& matrix, float threshold) {
  const Index owned = matrix.owned;
  const Array<bool> strong = strong_edges(exec, matrix, threshold);
  const StrongGraph graph{matrix.edges, strong, owned};
  Array<Index> root_of(exec, owned);
  for_each(exec, owned, Unassign{root_of});
  add_aggregates(exec, graph, 0, root_of);
  // Random roots leave gaps, which would make their neighbours' aggregates too large.
  add_aggregates(exec, graph, 3, root_of);

  Array<std::int64_t> numbers(exec, owned + 1);
  for_each(exec, owned, FlagRoot{root_of, numbers});
  IndexMap aggregates(comm, static_cast<Index>(lay_end_to_end(exec, numbers)));
  Array<Index> aggregate(exec, matrix.size());
  for_each(exec, owned, NumberAggregate{graph, root_of, numbers, aggregates.first(), aggregate});
  matrix.halo.forward(aggregate);
  return {std::move(aggregates), assemble(exec, matrix.size(), owned, SmoothedIndicator{graph, aggregate})};
}

}  // namespace wetout
