#include "support/operators.hpp"

#include "solver/linear/sparse_assembly.hpp"

namespace wetout::test {
namespace {

struct BothWays {
  std::span<const GraphEdge> edges;

  template <class Add>
  WETOUT_HD void operator()(Index item, Add add) const {
    add(edges[item].a, edges[item].b, edges[item].conductance);
    add(edges[item].b, edges[item].a, edges[item].conductance);
  }
};

}  // namespace

std::vector<double> Graph::times(const std::vector<double>& x) const {
  std::vector<double> y(x.size());
  for (Index row = 0; row < count(x); ++row) y[row] = ground[row] * x[row];
  for (const auto& [a, b, conductance] : edges) {
    y[a] += conductance * (x[a] - x[b]);
    y[b] += conductance * (x[b] - x[a]);
  }
  return y;
}

Graph triangle_grid(Index side) {
  Graph graph{{}, std::vector<float>(static_cast<std::size_t>(side) * side, 6)};
  for (Index i = 0; i < side; ++i) {
    for (Index j = 0; j < side; ++j) {
      for (const auto& [di, dj] : {std::pair(0, 1), std::pair(1, 0), std::pair(1, 1)}) {
        if (i + di == side || j + dj == side) continue;
        graph.edges.push_back({i * side + j, (i + di) * side + j + dj, 1});
        --graph.ground[graph.edges.back().a];
        --graph.ground[graph.edges.back().b];
      }
    }
  }
  return graph;
}

Operator distribute_graph(const Communicator& comm, Executor& exec, const Graph& graph) {
  const auto start = [&](int rank) { return static_cast<Index>(graph.ground.size() * rank / comm.size()); };
  IndexMap rows(comm, start(comm.rank() + 1) - start(comm.rank()));
  std::vector<GraphEdge> edges;
  std::vector<GlobalIndex> ghosts;
  for (const GraphEdge& edge : graph.edges) {
    if (rows.owns(edge.a) || rows.owns(edge.b)) edges.push_back(edge);
    if (rows.owns(edge.a) != rows.owns(edge.b)) ghosts.insert(ghosts.end(), {edge.a, edge.b});
  }
  rows.set_ghosts(ghosts);
  for (GraphEdge& edge : edges) edge = {rows.local(edge.a), rows.local(edge.b), edge.conductance};

  Operator matrix(exec, assemble(exec, rows.size(), count(edges), BothWays{Array<GraphEdge>(exec, edges)}),
                  rows.owned(), Exchange(comm, exec, rows.halo_routes(comm)));
  matrix.ground = Array<float>(exec, rows.size());
  matrix.ground.upload(std::span(graph.ground).subspan(rows.first(), rows.owned()));
  return matrix;
}

}  // namespace wetout::test
