#include "solver/flow/network.hpp"

#include "solver/flow/well_index.hpp"
#include "solver/linear/sparse_assembly.hpp"
#include "solver/parallel/host_halo.hpp"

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

struct CopyIntoPattern {
  SparseView from, pattern;
  std::span<float> values;

  WETOUT_HD void operator()(Index row) const {
    for (const Index source : from.entries(row)) {
      for (const Index at : pattern.entries(row)) {
        if (pattern.columns[at] == from.columns[source]) values[at] = from.values[source];
      }
    }
  }
};

struct MarkStacked {
  std::span<const std::uint8_t> level;
  SetView stacked;

  WETOUT_HD void operator()(Index node) const { stacked.assign(node, level[node] > 0); }
};

/// Sends each crossing edge to the owners of its ends.
std::vector<Edge<GlobalIndex>> deliver_crossing_edges(const Communicator& comm, const IndexMap& nodes,
                                                      const std::vector<EdgeList>& lists) {
  std::vector<std::vector<Edge<GlobalIndex>>> by_rank(comm.size());
  for (const EdgeList& list : lists) {
    for (const Edge<GlobalIndex>& edge : list.crossing) {
      by_rank[nodes.owner(edge.a)].push_back(edge);
      if (nodes.owner(edge.b) != nodes.owner(edge.a)) by_rank[nodes.owner(edge.b)].push_back(edge);
    }
  }
  std::vector<Edge<GlobalIndex>> arrived;
  for (const auto& edges : comm.deliver(std::move(by_rank)))
    arrived.insert(arrived.end(), edges.begin(), edges.end());
  return arrived;
}

/// Makes the other ends of the crossing edges the ghosts, and those edges inner ones of their own sums.
void settle_crossing_edges(const Communicator& comm, IndexMap& nodes, const std::vector<ElementSums*>& all) {
  std::vector<std::vector<Edge<GlobalIndex>>> arrived;
  std::vector<GlobalIndex> ends;
  for (const ElementSums* sums : all) {
    arrived.push_back(deliver_crossing_edges(comm, nodes, sums->edges));
    for (const Edge<GlobalIndex>& edge : arrived.back()) ends.insert(ends.end(), {edge.a, edge.b});
  }
  nodes.set_ghosts(std::move(ends));
  for (std::size_t k = 0; k < all.size(); ++k) {
    EdgeList& settled = all[k]->edges.emplace_back();
    for (const auto& [a, b, conductance] : arrived[k])
      settled.inner.push_back({nodes.local(a), nodes.local(b), conductance});
  }
}

Array<Edge<Index>> concatenate(Executor& exec, const std::vector<EdgeList>& lists) {
  std::size_t total = 0;
  for (const EdgeList& list : lists) total += list.inner.size();
  if (total > std::numeric_limits<Index>::max())
    throw std::runtime_error(
        "one rank has over 2 billion edges to add up. Use more ranks, or a coarser mesh.");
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
  ElementSums sums{{}, std::vector<double>(nodes.size())};
  add_shells(comm, model, nodes, sums);
  add_solids(model, nodes, sums);
  const HostHalo halo(comm, nodes);
  halo.merge(sums.pores, std::plus{});

  // Runners are kept apart: no well index applies to them, they do not swell, and they may close.
  std::vector<RunnerParts> runners(count(model.process.runners));
  std::vector<ElementSums> lines(count(model.process.runners));
  std::vector<ElementSums*> all{&sums};
  for (int r = 0; r < count(model.process.runners); ++r) {
    lines[r].pores.resize(nodes.size());
    add_lines(model, nodes, r, lines[r]);
    std::vector<double> pores = std::exchange(lines[r].pores, {});
    halo.merge(pores, std::plus{});
    for (Index node = 0; node < nodes.owned(); ++node) {
      if (pores[node] > 0) runners[r].pores.push_back({node, pores[node]});
    }
    all.push_back(&lines[r]);
  }
  add_runner_contacts(comm, model, nodes, lines);

  settle_crossing_edges(comm, nodes, all);
  apply_well_indices(comm, model, nodes, sums.edges, sums.pores);
  std::size_t runners_edges = 0;
  for (int r = 0; r < count(model.process.runners); ++r) {
    for (const auto& [node, volume] : runners[r].pores) sums.pores[node] += volume;
    for (const EdgeList& list : lines[r].edges)
      runners[r].edges.insert(runners[r].edges.end(), list.inner.begin(), list.inner.end());
    sums.edges.push_back({runners[r].edges, {}});
    runners_edges += runners[r].edges.size();
  }
  Array<double> pores(exec, std::exchange(sums.pores, {}));
  const Array<Edge<Index>> edges = concatenate(exec, std::exchange(sums.edges, {}));
  Network network{Operator(exec, assemble(exec, nodes.size(), count(edges), BothWays{edges}), nodes.owned(),
                           Exchange(comm, exec, nodes.halo_routes(comm))),
                  std::move(pores), std::move(runners), projected_areas(halo, model)};
  if (model.columns.any()) {
    network.conductance.stacked = RowSet(exec, nodes.owned());
    for_each(exec, nodes.owned(),
             MarkStacked{Array<std::uint8_t>(exec, model.columns.level), network.conductance.stacked});
  }
  if (model.process.swells() || model.process.runners_switch()) {
    network.fabric_values =
        values_in_pattern(exec, network.conductance.edges, {edges.data(), edges.size() - runners_edges});
  }
  return network;
}

Array<float> values_in_pattern(Executor& exec, const Sparse& pattern,
                               std::span<const Edge<Index>> edges_in_executor) {
  const Sparse part = assemble(exec, pattern.rows(), count(edges_in_executor), BothWays{edges_in_executor});
  Array<float> values(exec, pattern.stored());
  for_each(exec, pattern.rows(), CopyIntoPattern{part, pattern, values});
  return values;
}

}  // namespace wetout
