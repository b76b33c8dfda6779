#include "solver/flow/network.hpp"

#include "solver/flow/elements.hpp"
#include "solver/linear/sparse_assembly.hpp"

namespace wetout {
namespace {

struct BothWays {
  std::span<const Edge<Index>> edges;

  template <class Add>
  WETOUT_HD void operator()(Index item, Add add) const {
    const Edge<Index> edge = edges[item];
    add(edge.a, edge.b, edge.conductance);
    add(edge.b, edge.a, edge.conductance);
  }
};

Array<double> sum_pores(const Communicator& comm, Executor& exec, const Elements& elements,
                        const IndexMap& nodes, std::vector<double> corner_pores) {
  std::vector<double> at_nodes(nodes.size());
  for (std::size_t k = 0; k < corner_pores.size(); ++k) at_nodes[elements.corners[k]] += corner_pores[k];
  Array<double> pores(exec, at_nodes);
  Exchange(comm, exec, nodes.halo_routes(comm)).sum_back(pores);
  return pores;
}

/// Sends each crossing edge to the owners of its ends, whose ghosts the other ends become.
EdgeList settle_crossing_edges(const Communicator& comm, IndexMap& nodes,
                               const std::vector<EdgeList>& lists) {
  std::vector<std::vector<Edge<GlobalIndex>>> by_rank(comm.size());
  for (const EdgeList& list : lists) {
    for (const Edge<GlobalIndex>& edge : list.crossing) {
      by_rank[nodes.owner(edge.a)].push_back(edge);
      if (nodes.owner(edge.b) != nodes.owner(edge.a)) by_rank[nodes.owner(edge.b)].push_back(edge);
    }
  }
  by_rank = comm.deliver(std::move(by_rank));
  std::vector<GlobalIndex> ends;
  for (const auto& edges : by_rank) {
    for (const Edge<GlobalIndex>& edge : edges) ends.insert(ends.end(), {edge.a, edge.b});
  }
  nodes.set_ghosts(std::move(ends));
  EdgeList settled;
  for (const auto& edges : by_rank) {
    for (const auto& [a, b, conductance] : edges)
      settled.inner.push_back({nodes.local(a), nodes.local(b), conductance});
  }
  return settled;
}

Array<Edge<Index>> concatenate(Executor& exec, const std::vector<EdgeList>& lists) {
  std::size_t total = 0;
  for (const EdgeList& list : lists) total += list.inner.size();
  Array<Edge<Index>> edges(exec, total);
  std::size_t done = 0;
  for (const EdgeList& list : lists) {
    edges.upload(list.inner, done);
    done += list.inner.size();
  }
  return edges;
}

}  // namespace

Network assemble_network(const Communicator& comm, Executor& exec, const Model& model) {
  const Subdomain& subdomain = model.subdomain;
  IndexMap nodes(comm, subdomain.owned(), subdomain.ghosts);
  ElementSums sums{{}, std::vector<double>(subdomain.mesh.elements.corners.size())};
  add_shells(comm, model, nodes, sums);
  add_solids(model, nodes, sums);
  Array<double> pores = sum_pores(comm, exec, subdomain.mesh.elements, nodes, std::move(sums.corner_pores));

  sums.edges.push_back(settle_crossing_edges(comm, nodes, sums.edges));
  const Array<Edge<Index>> edges = concatenate(exec, std::exchange(sums.edges, {}));
  return {Operator(exec, assemble(exec, nodes.size(), count(edges), BothWays{edges}), nodes.owned(),
                   Exchange(comm, exec, nodes.halo_routes(comm))),
          std::move(pores)};
}

}  // namespace wetout
