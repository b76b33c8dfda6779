#pragma once
#include <vector>

#include "mesh/index.hpp"
#include "solver/parallel/communicator.hpp"

namespace wetout {

/// What travels between this rank and one other, as positions in this rank's arrays. What one side
/// sends, the other receives in the same order.
struct Route {
  int rank = 0;
  std::vector<Index> send;
  std::vector<Index> receive;
};

/// How items that are numbered rank after rank lie in one rank's arrays: its own first, then its
/// ghosts, which are copies of other ranks' items.
class IndexMap {
 public:
  /// Collective.
  IndexMap(const Communicator& comm, Index owned, std::vector<GlobalIndex> ghosts = {});

  /// Takes global indices in any order; repeats and owned ones are dropped.
  void set_ghosts(std::vector<GlobalIndex> ghosts);

  [[nodiscard]] Index owned() const { return static_cast<Index>(starts_[rank_ + 1] - first()); }
  [[nodiscard]] Index size() const { return owned() + count(ghosts_); }
  [[nodiscard]] GlobalIndex first() const { return starts_[rank_]; }
  [[nodiscard]] GlobalIndex global_size() const { return starts_.back(); }
  /// Ascending.
  [[nodiscard]] const std::vector<GlobalIndex>& ghosts() const { return ghosts_; }

  [[nodiscard]] bool owns(GlobalIndex item) const { return item >= first() && item < starts_[rank_ + 1]; }
  [[nodiscard]] int owner(GlobalIndex item) const;
  [[nodiscard]] GlobalIndex global(Index item) const {
    return item < owned() ? first() + item : ghosts_[item - owned()];
  }
  /// The item must be owned or a ghost.
  [[nodiscard]] Index local(GlobalIndex item) const {
    return owns(item) ? static_cast<Index>(item - first()) : ghost_position(item);
  }

  /// The routes that bring the ghosts up to date. Collective.
  [[nodiscard]] std::vector<Route> halo_routes(const Communicator& comm) const;
  /// The routes that give every rank all items, in an array in global order.
  [[nodiscard]] std::vector<Route> replication_routes() const;

 private:
  [[nodiscard]] Index ghost_position(GlobalIndex item) const;

  int rank_;
  std::vector<GlobalIndex> starts_;  ///< of each rank's items, with the total at the end
  std::vector<GlobalIndex> ghosts_;
};

}  // namespace wetout
