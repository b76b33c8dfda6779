#include "solver/parallel/kernels.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "support/environment.hpp"

namespace wetout::test {
namespace {

struct MarkMultiples {
  Index of;
  SetView set;

  WETOUT_HD void operator()(Index row) const { set.assign(row, row % of == 0); }
};

struct Visit {
  std::span<Index> visits;

  WETOUT_HD void operator()(Index row) const { ++visits[row]; }
};

struct Harmonic {
  WETOUT_HD double operator()(Index row) const { return 1.0 / (row + 1); }
};

struct Parabola {
  WETOUT_HD Largest operator()(Index row) const { return {-1.0 * (row - 777) * (row - 777) - 5}; }
};

/// Row r sums the numbers under r.
struct Triangular {
  std::span<float> sums;

  [[nodiscard]] WETOUT_HD static float part(Index row, Lane lane) {
    float sum = 0;
    for (Index k = lane.index; k < row; k += lane.count) sum += static_cast<float>(k);
    return sum;
  }
  WETOUT_HD void finish(Index row, float sum) const { sums[row] = sum; }
};

TEST(Kernels, VisitEachMemberOfASetWithinARangeOnce) {
  constexpr Index size = 1'000'003;
  for (const Index step : {1, 3, 1000}) {
    RowSet set(executor(), size);
    Array<Index> visits(executor(), size);
    for_each(executor(), size, MarkMultiples{step, set});
    for_each(executor(), set.within({37, size - 5}), Visit{visits});
    std::vector<Index> expected(size);
    for (Index row = 37; row < size - 5; ++row) expected[row] = row % step == 0 ? 1 : 0;
    EXPECT_TRUE(visits.download() == expected) << step;
  }
}

TEST(Kernels, ReductionsAddUpAndFindExtremes) {
  EXPECT_NEAR(reduce(executor(), 3'000'000, Harmonic{}), std::log(3e6) + 0.5772156649 + 1 / 6e6, 1e-9);
  EXPECT_EQ(reduce(executor(), 0, Harmonic{}), 0);
  EXPECT_EQ(reduce(executor(), 100'000, Parabola{}).value, -5);
}

TEST(Kernels, ASumHasTheSameBitsOnAnyNumberOfThreads) {
  EXPECT_EQ(reduce(*make_cpu_executor(1), 500'000, Harmonic{}),
            reduce(*make_cpu_executor(3), 500'000, Harmonic{}));
}

TEST(Kernels, LanesShareARowsWork) {
  for (const int lanes : {1, 2, 7, 32}) {
    Array<float> sums(executor(), 300);
    for_each_in_lanes(executor(), 300, lanes, Triangular{sums});
    const std::vector<float> found = sums.download();
    for (Index row = 0; row < 300; ++row) EXPECT_EQ(found[row], row * (row - 1) / 2.0);
  }
}

TEST(Kernels, AReplayDoesItsWorkEachTimeAndNotBefore) {
  Array<Index> visits(executor(), 100);
  const Replay replay = executor().record([&] { for_each(executor(), 100, Visit{visits}); });
  for (int time = 0; time < 3; ++time) replay();
  EXPECT_EQ(visits.download(), std::vector<Index>(100, 3));
}

}  // namespace
}  // namespace wetout::test
