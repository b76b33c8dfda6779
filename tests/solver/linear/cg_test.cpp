#include "solver/linear/cg.hpp"

#include <gtest/gtest.h>

#include <random>

#include "support/environment.hpp"
#include "support/operators.hpp"

namespace wetout::test {
namespace {

std::vector<double> random_values(std::size_t size) {
  std::mt19937 random(1);
  std::vector<double> values(size);
  for (double& value : values) value = std::uniform_real_distribution(-1.0, 1.0)(random);
  return values;
}

/// Solves for a known answer, from which the right side is made.
class KnownAnswer {
 public:
  KnownAnswer(const Communicator& comm, const Graph& graph, SolverOptions options)
      : comm_(comm),
        answer_(random_values(graph.ground.size())),
        product_(graph.times(answer_)),
        matrix_(distribute_graph(comm, executor(), graph)),
        first_(static_cast<Index>(IndexMap(comm, matrix_.owned).first())),
        hierarchy_(comm, executor(), matrix_),
        solver_(comm, executor(), hierarchy_, options),
        x_(executor(), matrix_.size()) {}

  /// Frees the rows from `begin` up to `end`, checks the answer there, and returns the iterations.
  int solve_rows(Index begin, Index end) {
    RowSet free(executor(), matrix_.size());
    const Rows mine{std::clamp(begin - first_, 0, matrix_.owned), std::clamp(end - first_, 0, matrix_.owned)};
    free.insert(mine);
    EXPECT_EQ(solver_.set_free(free).free, end - begin);
    std::vector<double> x(matrix_.owned);
    std::vector<double> sink(matrix_.owned);
    for (Index row = 0; row < matrix_.owned; ++row) {
      x[row] = row >= mine.begin && row < mine.end ? 0 : answer_[first_ + row];
      sink[row] = -product_[first_ + row];
    }
    x_.upload(x);
    const int iterations = solver_.solve(x_, Array<double>(executor(), sink), {.relative_residual = 1e-12});
    x = x_.download(0, matrix_.owned);
    double worst = 0;
    for (Index row = 0; row < matrix_.owned; ++row)
      worst = std::max(worst, std::abs(x[row] - answer_[first_ + row]));
    EXPECT_LT(worst, 1e-8) << "on " << comm_.size() << " ranks";
    return iterations;
  }

 private:
  Communicator comm_;
  std::vector<double> answer_, product_;
  Operator matrix_;
  Index first_;
  Hierarchy hierarchy_;
  ConjugateGradients solver_;
  Array<double> x_;
};

int iterations_on_grid(const Communicator& comm, Index side, SolverOptions options = {}) {
  return KnownAnswer(comm, triangle_grid(side), options).solve_rows(0, side * side);
}

TEST(ConjugateGradients, MultigridIterationsBarelyGrowWhileJacobisGrowWithTheSide) {
  EXPECT_LT(iterations_on_grid(alone(), 320), 1.5 * iterations_on_grid(alone(), 40));
  const SolverOptions jacobi{.preconditioner = Preconditioning::jacobi};
  EXPECT_GT(iterations_on_grid(alone(), 160, jacobi), 3 * iterations_on_grid(alone(), 40, jacobi));
}

TEST(ConjugateGradients, SolvesMatricesTooSmallToCoarsen) {
  for (const Index side : {1, 2, 3}) EXPECT_LE(iterations_on_grid(alone(), side), side * side + 4);
}

TEST(ConjugateGradients, AHierarchyThatFollowedChangesIsTheOneMadeForTheLast) {
  const Graph graph = triangle_grid(100);
  KnownAnswer followed(alone(), graph, {});
  for (const Index end : {500, 3000, 2990, 9000, 6001}) followed.solve_rows(130, end);
  EXPECT_EQ(followed.solve_rows(100, 7000), KnownAnswer(alone(), graph, {}).solve_rows(100, 7000));
}

TEST(ConjugateGradients, CusparseAgreesWithOurProduct) {
  if (!executor().is_gpu()) GTEST_SKIP() << "cuSPARSE needs WETOUT_TEST_DEVICE=gpu";
  EXPECT_NEAR(iterations_on_grid(alone(), 200, {.product = Product::cusparse}),
              iterations_on_grid(alone(), 200), 1);
}

TEST(RanksConjugateGradients, LevelsSpanTheRanksAndFollowChanges) {
  const Graph graph = triangle_grid(200);
  const int on_one = KnownAnswer(alone(), graph, {}).solve_rows(1000, 30'000);
  KnownAnswer on_all(world(), graph, {});
  on_all.solve_rows(0, 2000);
  on_all.solve_rows(20'000, 40'000);
  EXPECT_LE(on_all.solve_rows(1000, 30'000), 1.3 * on_one);
}

TEST(RanksConjugateGradients, RanksMayOwnNothing) {
  for (const Preconditioning kind : {Preconditioning::multigrid, Preconditioning::jacobi}) {
    EXPECT_LE(iterations_on_grid(world(), 2, {.preconditioner = kind}), 8);
  }
}

}  // namespace
}  // namespace wetout::test
