#include "solver/flow/bag.hpp"

#include "solver/flow/archive.hpp"
#include "solver/parallel/kernels.hpp"

namespace wetout {
namespace {

/// The resin's own [1/Pa]. It keeps the equations regular where the fabric gives no further.
constexpr double compressibility = 5e-10;

struct LineariseNode {
  CompactionView laws;
  std::span<const double> x;
  double scale;
  std::span<const double> given, swollen;
  std::span<float> root, upward, slope;
  std::span<double> excess;

  WETOUT_HD void operator()(Index node) const {
    const double pressure = x[node] / scale;
    const Compacted now = laws.at(node, pressure);
    root[node] = std::sqrt(now.in_plane);
    upward[node] = now.upward;
    // A chord, since a table has kinks and a power law is upright at its end.
    const double reach = 0.01 * laws.most_stress;
    const double rise = laws.at(node, pressure + reach).pores - laws.at(node, pressure - reach).pores;
    slope[node] = static_cast<float>(given[node] * (rise / (2 * reach) + compressibility));
    excess[node] = given[node] * now.pores - swollen[node] - slope[node] * pressure;
  }
};

struct SwellNode {
  Swell swell;
  std::span<const Role> role;
  std::span<const double> w;
  double span;
  std::span<double> swollen, pores, room;

  WETOUT_HD Bag::Growth operator()(Index node) const {
    const double growth = swell.excess[node] + swell.slope[node] * w[node] / span;
    swollen[node] += growth;
    pores[node] += growth;
    // A wet node's equation has it already, and a gate fills its own.
    if (!is_wet(role[node]) && role[node] != Role::gate) room[node] += growth;
    return {growth, larger(growth, -growth)};
  }
};

}  // namespace

Bag::Bag(Workspace& work) : work_(work) {
  if (!work.process.swells()) return;
  Executor& exec = work.exec;
  laws_ = CompactionLaws(work.comm, work.model);
  tables_ = Array<Compacted>(exec, laws_.tables);
  law_ = Array<int>(exec, laws_.law);
  std::vector<double> pores = work.network.pores.download(0, work.owned());
  for (const RunnerParts& runner : work.network.runners) {
    for (const auto& [node, volume] : runner.pores) pores[node] = std::max(0.0, pores[node] - volume);
  }
  given_ = Array<double>(exec, pores);
  swollen_ = Array<double>(exec, pores);
  root_ = Array<float>(exec, work.size());
  upward_ = Array<float>(exec, work.owned());
  slope_ = Array<float>(exec, work.owned());
  excess_ = Array<double>(exec, work.owned());
  linearise(work.state.pressure, 1);
  commit(work.state.pressure, 1);
}

void Bag::linearise(std::span<const double> x, double scale) {
  if (!work_.process.swells()) return;
  const CompactionView laws{tables_, law_, laws_.bag, laws_.most_stress};
  for_each(work_.exec, work_.owned(),
           LineariseNode{laws, x, scale, given_, swollen_, root_, upward_, slope_, excess_});
  work_.matrix().halo.forward(root_);
}

void Bag::persist(Archive& archive) {
  if (work_.process.swells()) archive.field("swollen", swollen_);
}

Bag::Growth Bag::commit(std::span<const double> w, double span) {
  if (!work_.process.swells()) return {};
  State& state = work_.state;
  return work_.comm.combine(
      reduce(work_.exec, work_.owned(),
             SwellNode{swell(), state.role, w, span, swollen_, work_.network.pores, state.room}));
}

}  // namespace wetout
