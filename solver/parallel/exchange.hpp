#pragma once
#include <optional>
#include <span>
#include <vector>

#include "solver/parallel/index_map.hpp"
#include "solver/parallel/row_set.hpp"

namespace wetout {

/// Moves entries of arrays in an executor's memory along fixed routes. Kernels pack into and unpack
/// from shared memory, so MPI never sees a device pointer. Each call is collective among the ranks
/// that have routes, and free on one that has none.
class Exchange {
 public:
  Exchange() = default;
  Exchange(const Communicator& comm, Executor& exec, std::vector<Route> routes);

  [[nodiscard]] const std::vector<Route>& routes() const { return routes_; }

  /// Overwrites the receivers' entries with the senders'. For entries of up to 8 bytes.
  template <class T>
  void forward(std::span<T> values) {
    if (!routes_.empty()) forward_words<sizeof(T)>(values.data());
  }
  template <class T>
  void forward(Array<T>& values) {
    forward(values.span());
  }
  void forward(RowSet& set);

  /// The other way: adds the receivers' entries to the senders'.
  void sum_back(std::span<double> values);

 private:
  /// The positions of all routes in one direction, one route after another, and their values in transit.
  struct Side {
    Array<Index> positions;
    Array<std::uint64_t> buffer;
    std::vector<Index> starts{0};
  };

  template <std::size_t Size>
  void forward_words(void* values);
  void transfer(Side& from, Side& to, std::size_t entry_size);

  std::optional<Communicator> comm_;
  Executor* exec_ = nullptr;
  std::vector<Route> routes_;
  Side sent_;
  Side received_;
};

/// Records work that holds exchanges, where that is possible: on one rank, where they are empty.
inline Replay replay_if_alone(const Communicator& comm, Executor& exec, std::function<void()> work) {
  return comm.size() == 1 ? exec.record(std::move(work)) : std::move(work);
}

}  // namespace wetout
