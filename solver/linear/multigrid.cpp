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
    hierarchy_.update();
    invert_coarsest();
  }

  FirstSweep input() override { return first_sweep(levels_.front()); }

  void apply(double* product) override {
    correct(0);
    Level& finest = levels_.front();
    reduce_into(exec_, finest.matrix.unknowns(), InOneLane<Smooth>{smoothing(finest)}, product);
  }

  [[nodiscard]] std::span<const float> output() const override { return levels_.front().y; }
  [[nodiscard]] int horizon() const override { return 1; }

 private:
  static FirstSweep first_sweep(Level& level) { return {level.scale, level.b, level.x}; }
  static Smooth smoothing(Level& level) { return {level.matrix, level.scale, level.b, level.x, level.y}; }

  /// Improves a level's x, ghosts too, with the answer of the levels below it.
  void correct(std::size_t depth) {
    Level& fine = levels_[depth];
    Level& coarse = levels_[depth + 1];
    Operator& matrix = fine.matrix;
    matrix.halo.forward(fine.x);
    for_each_in_lanes(exec_, matrix.unknowns(), matrix.edges.lanes(),
                      Residual{matrix, fine.b, fine.x, fine.y});
    matrix.halo.forward(fine.y);
    for_each_in_lanes(exec_, coarse.matrix.free.within(coarse.computed), fine.restrictor.lanes(),
                      Restrict{fine.restrictor, fine.y, first_sweep(coarse)});
    if (!coarse.replicate_rows.routes().empty()) {
      coarse.replicate_rows.forward(coarse.b);
      for_each(exec_, coarse.matrix.unknowns(), SweepAgain{first_sweep(coarse)});
    }

    if (depth + 2 == levels_.size()) {
      for_each(exec_, coarse.matrix.unknowns(), SolveDense{inverse_, coarse.b, coarse.y});
    } else {
      correct(depth + 1);
      if (coarse.mean_rows >= rows_worth_two_corrections) correct(depth + 1);
      for_each_in_lanes(exec_, coarse.matrix.unknowns(), coarse.matrix.edges.lanes(), smoothing(coarse));
      coarse.matrix.halo.forward(coarse.y);
    }
    for_each(exec_, matrix.free.all(),
             Prolong{fine.prolongator, coarse.y, depth == 0 ? 1 : Level::coarse_gain, fine.x});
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
