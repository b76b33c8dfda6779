#include "solver/parallel/exchange.hpp"

#include <gmock/gmock.h>

#include "mesh/input_error.hpp"
#include "solver/parallel/placement.hpp"
#include "support/environment.hpp"

namespace wetout::test {
namespace {

/// Rank r owns 3 r items, so the first owns none; each has every even item of the others as a ghost.
IndexMap uneven_map() {
  IndexMap map(world(), 3 * world().rank());
  std::vector<GlobalIndex> even;
  for (GlobalIndex item = 0; item < map.global_size(); item += 2) even.push_back(item);
  map.set_ghosts(even);
  return map;
}

TEST(RanksExchange, ForwardCopiesOwnersToGhosts) {
  const IndexMap map = uneven_map();
  std::vector<double> values(map.size(), -1);
  for (Index item = 0; item < map.owned(); ++item) values[item] = static_cast<double>(map.global(item));
  Array<double> array(executor(), values);
  Exchange(world(), executor(), map.halo_routes(world())).forward(array);
  values = array.download();
  for (Index item = 0; item < map.size(); ++item) EXPECT_EQ(values[item], map.global(item));
}

TEST(RanksExchange, SumBackAddsGhostsToOwners) {
  const IndexMap map = uneven_map();
  Array<double> array(executor(), std::vector<double>(map.size(), 1));
  Exchange(world(), executor(), map.halo_routes(world())).sum_back(array);
  const std::vector<double> values = array.download();
  for (Index item = 0; item < map.owned(); ++item)
    EXPECT_EQ(values[item], map.global(item) % 2 == 0 ? world().size() : 1);
}

TEST(RanksCommunicator, OneRanksInputErrorIsThrownOnAll) {
  const auto last_fails = [] {
    if (world().rank() == world().size() - 1) throw InputError("a.toml:3", "wrong");
  };
  EXPECT_THAT([&] { world().fail_together(last_fails); },
              testing::ThrowsMessage<InputError>("a.toml:3: wrong"));
}

TEST(RanksPlacement, RanksOnAHostShareItsCores) {
  const HostShare share = share_host(world());
  EXPECT_EQ(share.position, world().rank());
  EXPECT_EQ(share.threads, std::max(1, share.cores / world().size()));
}

}  // namespace
}  // namespace wetout::test
