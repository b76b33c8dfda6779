#include "solver/linear/schwarz/wide_matrix.hpp"

#include <algorithm>
#include <set>

namespace wetout {
namespace {

/// Entries are numbered rank after rank, as nodes are.
struct Entry {
  GlobalIndex row, column, number;
};

/// @param wanted  for each rank, some of its rows
std::vector<Entry> fetch_rows(const Communicator& comm, std::vector<std::vector<GlobalIndex>> wanted,
                              const std::function<void(GlobalIndex, std::vector<Entry>&)>& append_own_row) {
  wanted = comm.deliver(std::move(wanted));
  std::vector<std::vector<Entry>> answers(comm.size());
  for (int rank = 0; rank < comm.size(); ++rank) {
    for (const GlobalIndex row : wanted[rank]) append_own_row(row, answers[rank]);
  }
  std::vector<Entry> fetched;
  for (const std::vector<Entry>& some : comm.deliver(std::move(answers))) fetched.append_range(some);
  return fetched;
}

}  // namespace

Csr free_part(Executor& exec, const Operator& matrix) {
  Csr rows = to_csr(matrix);
  if (matrix.owned == 0) return rows;
  std::vector<std::uint32_t> words(slices_for(matrix.size()));
  exec.copy(words.data(), SetView(matrix.free).words, std::span(words).size_bytes());
  const SetView free{words.data()};
  for (Index row = 0; row < matrix.owned; ++row) {
    for (Index at = rows.starts[row]; at < rows.starts[row + 1]; ++at) {
      if (!free.contains(row) || !free.contains(rows.columns[at])) rows.values[at] = 0;
    }
  }
  return rows;
}

WideMatrix::WideMatrix(const Communicator& comm, Executor& exec, Operator& matrix, int layers)
    : nodes_(comm, matrix.owned), rows_(free_part(exec, matrix)) {
  std::vector<GlobalIndex> global(matrix.owned);
  std::ranges::iota(global, nodes_.first());
  global = with_ghosts(exec, matrix, global);
  IndexMap entries(comm, count(rows_.columns));
  const auto append_own_row = [&](GlobalIndex row, std::vector<Entry>& list) {
    const Index own = nodes_.local(row);
    for (Index at = rows_.starts[own]; at < rows_.starts[own + 1]; ++at)
      list.push_back({row, global[rows_.columns[at]], entries.global(at)});
  };

  std::set<GlobalIndex> ghosts;
  std::vector<Entry> foreign;
  std::vector<GlobalIndex> reached(global.begin() + matrix.owned, global.end());
  for (int layer = 0; layer < layers; ++layer) {
    std::vector<std::vector<GlobalIndex>> wanted(comm.size());
    for (const GlobalIndex node : std::exchange(reached, {})) {
      if (!nodes_.owns(node) && ghosts.insert(node).second) wanted[nodes_.owner(node)].push_back(node);
    }
    for (const Entry& entry : fetch_rows(comm, std::move(wanted), append_own_row)) {
      foreign.push_back(entry);
      reached.push_back(entry.column);
    }
  }
  nodes_.set_ghosts({ghosts.begin(), ghosts.end()});
  std::erase_if(foreign,
                [&](const Entry& e) { return !nodes_.owns(e.column) && !ghosts.contains(e.column); });
  std::ranges::sort(foreign, {}, &Entry::number);

  for (Index& column : rows_.columns) column = nodes_.local(global[column]);
  rows_.starts.resize(nodes_.size() + 1);
  std::vector<GlobalIndex> numbers;
  for (const Entry& entry : foreign) {
    rows_.columns.push_back(nodes_.local(entry.column));
    rows_.starts[nodes_.local(entry.row) + 1] = count(rows_.columns);  // no row is empty: it has a diagonal
    numbers.push_back(entry.number);
  }
  entries.set_ghosts(std::move(numbers));
  rows_.values.resize(rows_.columns.size());
  entries_.emplace(comm, entries).forward(rows_.values);
}

void WideMatrix::set_values(std::span<const double> of_owned_rows) {
  std::ranges::copy(of_owned_rows, rows_.values.begin());
  entries_.value().forward(rows_.values);
}

}  // namespace wetout
