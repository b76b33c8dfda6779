#pragma once
#include <vector>

#include "solver/linear/operator.hpp"

namespace wetout::test {

struct GraphEdge {
  Index a, b;
  float conductance;
};

/// A whole matrix in an Operator's form, on the host.
struct Graph {
  std::vector<GraphEdge> edges;
  std::vector<float> ground;

  [[nodiscard]] std::vector<double> times(const std::vector<double>& x) const;
};

/// A square grid of equilateral triangles: 6 on the diagonal, -1 to six neighbours, zero beyond the edge.
Graph triangle_grid(Index side);

/// Gives the ranks equal runs of the rows. Collective.
Operator distribute_graph(const Communicator& comm, Executor& exec, const Graph& graph);

}  // namespace wetout::test
