#include "solver/linear/schwarz/overlap.hpp"

#include <algorithm>
#include <map>

namespace wetout {
namespace {

constexpr Index outside = -1;

}  // namespace

Overlap::Overlap(const Communicator& comm, Executor& exec, Operator& matrix,
                 std::span<const int> subdomain_of_row, int layers)
    : wide_(comm, exec, matrix, std::max(layers, 1)) {
  std::map<int, std::vector<Index>> subdomains;
  for (Index row = 0; row < matrix.owned; ++row) subdomains[subdomain_of_row[row]].push_back(row);
  std::vector<Index> place_of_node(nodes().size(), outside);
  for (auto& [number, members] : subdomains) add_subdomain(std::move(members), layers, place_of_node);
}

void Overlap::add_subdomain(std::vector<Index> members, int layers, std::vector<Index>& place_of_node) {
  const Csr& rows = wide_.rows();
  for (Index k = 0; k < count(members); ++k) place_of_node[members[k]] = k;

  // Each layer takes in the neighbours of the last.
  for (Index layer = 0, k = 0; layer < layers; ++layer) {
    for (const Index end = count(members); k < end; ++k) {
      for (Index at = rows.starts[members[k]]; at < rows.starts[members[k] + 1]; ++at) {
        const Index neighbour = rows.columns[at];
        if (place_of_node[neighbour] != outside) continue;
        place_of_node[neighbour] = count(members);
        members.push_back(neighbour);
      }
    }
  }

  // The local matrix keeps the members' rows, less the columns of other nodes.
  Csr& local = matrices_.emplace_back();
  for (const Index node : members) {
    for (Index at = rows.starts[node]; at < rows.starts[node + 1]; ++at) {
      if (place_of_node[rows.columns[at]] == outside) continue;
      local.columns.push_back(place_of_node[rows.columns[at]]);
      sources_.push_back(at);
    }
    local.starts.push_back(count(local.columns));
  }
  local.values.resize(local.columns.size());

  for (const Index node : members) place_of_node[node] = outside;
  node_of_unknown_.append_range(members);
}

Csr Overlap::restriction() const {
  Csr picks{std::vector<Index>(node_of_unknown_.size() + 1), node_of_unknown_,
            std::vector(node_of_unknown_.size(), 1.0)};
  std::ranges::iota(picks.starts, 0);
  return picks;
}

const std::vector<Csr>& Overlap::local_matrices(std::span<const double> values) {
  wide_.set_values(values);
  auto source = sources_.begin();
  for (Csr& local : matrices_) {
    for (double& value : local.values) value = wide_.rows().values[*source++];
  }
  return matrices_;
}

}  // namespace wetout
