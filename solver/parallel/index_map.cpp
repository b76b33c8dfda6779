#include "solver/parallel/index_map.hpp"

#include <algorithm>
#include <numeric>

namespace wetout {

IndexMap::IndexMap(const Communicator& comm, Index owned, std::vector<GlobalIndex> ghosts)
    : rank_(comm.rank()), starts_(comm.gather(GlobalIndex{owned})) {
  starts_.insert(starts_.begin(), 0);
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  set_ghosts(std::move(ghosts));
}

void IndexMap::set_ghosts(std::vector<GlobalIndex> ghosts) {
  std::erase_if(ghosts, [&](GlobalIndex item) { return owns(item); });
  std::ranges::sort(ghosts);
  ghosts_.assign(ghosts.begin(), std::unique(ghosts.begin(), ghosts.end()));
}

int IndexMap::owner(GlobalIndex item) const {
  return static_cast<int>(std::ranges::upper_bound(starts_, item) - starts_.begin()) - 1;
}

Index IndexMap::ghost_position(GlobalIndex item) const {
  return owned() + static_cast<Index>(std::ranges::lower_bound(ghosts_, item) - ghosts_.begin());
}

std::vector<Route> IndexMap::halo_routes(const Communicator& comm) const {
  std::vector<Route> routes(comm.size());
  std::vector<std::vector<Index>> wanted(comm.size());
  for (Index k = 0; k < count(ghosts_); ++k) {
    const int from = owner(ghosts_[k]);
    wanted[from].push_back(static_cast<Index>(ghosts_[k] - starts_[from]));
    routes[from].receive.push_back(owned() + k);
  }
  std::vector<std::vector<Index>> asked = comm.deliver(std::move(wanted));
  for (int other = 0; other < comm.size(); ++other) {
    routes[other].rank = other;
    routes[other].send = std::move(asked[other]);
  }
  return routes;
}

std::vector<Route> IndexMap::replication_routes() const {
  const auto items_of = [&](int rank) {
    std::vector<Index> items(starts_[rank + 1] - starts_[rank]);
    std::ranges::iota(items, static_cast<Index>(starts_[rank]));
    return items;
  };
  std::vector<Route> routes;
  for (int other = 0; other + 1 < count(starts_); ++other) {
    if (other != rank_) routes.push_back({other, items_of(rank_), items_of(other)});
  }
  return routes;
}

}  // namespace wetout
