#include "solver/linear/cycle_kernels.hpp"
#include "solver/linear/dense_inverse.hpp"
#include "solver/linear/preconditioner.hpp"
#include "solver/parallel/kernels.hpp"

namespace wetout {
namespace {

using namespace cycle;

/// Below a level this large, the others cost so little beside it that going through them twice pays.
constexpr GlobalIndex rows_worth_two_corrections = 500'000;

/// One cycle of smoothed aggregation, with a Jacobi sweep before and after each coarse correction.
class Multigrid final : public Preconditioner {
 public:
  Multigrid(Executor& exec, Hierarchy& hierarchy)
      : exec_(exec),
        hierarchy_(hierarchy),
        levels_(hierarchy.levels()),
        coarsest_(levels_.back().matrix.edges.download()),
        inverse_(exec, levels_.back().b.size() * levels_.back().b.size()) {
    invert_coarsest();
  }

  void update() override {
    const Account::Phase phase(exec_.account(), "coarse levels");
    hierarchy_.update();
    invert_coarsest();
  }

  FirstSweep input() override { return first_sweep(levels_.front()); }

  void apply(double* product) override {
    find_correction(0);
    reduce_into(exec_, levels_[0].matrix.unknowns(), InOneLane<ProlongAndSmooth>{{levels_[0], levels_[1]}},
                product);
  }

  [[nodiscard]] std::span<const float> output() const override { return levels_.front().y; }
  [[nodiscard]] int horizon() const override { return 1; }
  [[nodiscard]] bool sees_contrast() const override { return true; }

  [[nodiscard]] Traffic traffic() const override {
    Traffic all;
    double visits = 1;
    for (std::size_t depth = 0; depth + 1 < levels_.size(); ++depth) {
      const Level& level = levels_[depth];
      const double rows = level.matrix.owned;
      const bool is_twice = depth > 0 && level.mean_rows >= rows_worth_two_corrections;
      all.add(level.matrix_times_prolongator, 20 * rows, visits);
      if (is_twice) all.add(level.prolongator, 8 * rows, visits);
      if (is_twice) visits *= 2;
      all.add(level.matrix.edges, 16 * rows, visits);
      all.add(level.restrictor, 4 * rows + 16.0 * levels_[depth + 1].matrix.owned, visits);
    }
    return all;
  }

 private:
  static FirstSweep first_sweep(Level& level) { return {level.scale, level.b, level.x}; }

  /// Leaves the residual of a level's x in its y, and the next level's answer to that in the next y.
  void find_correction(std::size_t depth) {
    Level& fine = levels_[depth];
    Level& coarse = levels_[depth + 1];
    Operator& matrix = fine.matrix;
    matrix.halo.forward_for(fine.x, matrix.unknowns(), matrix.rim, [&](Rows rows) {
      for_each_in_lanes(exec_, rows, matrix.edges.lanes(), Residual{matrix, fine.b, fine.x, fine.y});
    });
    matrix.halo.forward_for(fine.y, coarse.matrix.free.within(coarse.computed), fine.restrictor_rim,
                            [&](Rows rows) {
                              for_each_in_lanes(exec_, rows, fine.restrictor.lanes(),
                                                Restrict{fine.restrictor, fine.y, first_sweep(coarse)});
                            });
    coarse.replicate_rows.forward(coarse.b);
    if (!coarse.replicate_rows.routes().empty())
      for_each(exec_, coarse.matrix.unknowns(), SweepAgain{first_sweep(coarse)});

    solve_level(depth + 1);
  }

  /// From a coarse level's b and x to its y, ghosts too.
  void solve_level(std::size_t depth) {
    Level& level = levels_[depth];
    Operator& matrix = level.matrix;
    if (depth + 1 == levels_.size())
      return for_each(exec_, matrix.unknowns(), SolveDense{inverse_, level.b, level.y});
    const Level& coarse = levels_[depth + 1];
    find_correction(depth);
    if (level.mean_rows >= rows_worth_two_corrections) {
      for_each(exec_, matrix.unknowns(),
               Prolong{level.prolongator, coarse.y, level.correction_gain(), level.x});
      find_correction(depth);
    }
    for_each_in_lanes(exec_, matrix.unknowns(), level.matrix_times_prolongator.lanes(),
                      ProlongAndSmooth(level, coarse));
    matrix.halo.forward(level.y);
  }

  void invert_coarsest() {
    Operator& matrix = levels_.back().matrix;
    coarsest_.values = matrix.edges.values().download();
    inverse_.upload(dense_inverse(coarsest_.view(), matrix.ground.download()));
  }

  Executor& exec_;
  Hierarchy& hierarchy_;
  std::deque<Level>& levels_;
  Sparse::OnHost coarsest_;
  Array<double> inverse_;
};

}  // namespace

std::unique_ptr<Preconditioner> make_multigrid(Executor& exec, Hierarchy& hierarchy) {
  return std::make_unique<Multigrid>(exec, hierarchy);
}

}  // namespace wetout
