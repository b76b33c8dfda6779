#include "solver/flow/gravity.hpp"

#include "solver/parallel/kernels.hpp"

namespace wetout {
namespace {

/// How much of a step's climb counts in it. With a half, which is more exact, a front at rest would ring.
constexpr double implicitness = 0.55;
/// Up to this ratio of the climb's resistance to the fabric's, the climb can be charged in advance without
/// ringing; from twice it, all is braked. A brake also weakens the negative conductances near it, which makes
/// a coarse solid too permeable.
constexpr double mild_stiffness = 0.8;

struct Climb {
  double conductance = 0, lift = 0;
  double extent = 0;  ///< the most that any edge rises or falls

  WETOUT_HD Climb operator+(Climb other) const {
    return {conductance + other.conductance, lift + other.lift, larger(extent, other.extent)};
  }
};

/// It reads the last heads only of its own node and of wet ones, which it leaves as they are.
struct FindHead {
  Balance at_start;
  std::span<const float> lifts;
  std::span<const double> pores, pressure;
  Phase phase;
  std::span<float> heads, brakes;

  WETOUT_HD void operator()(Index node) const {
    if (at_start.conducts(node)) return;
    const Climb sum = at_start.matrix.edges.sum<2>(node, {}, [&](float c, Index other) {
      const double rise = double{lifts[node]} - lifts[other];
      const double extent = c == 0 ? 0 : larger(rise, -rise);
      if (c <= 0 || !at_start.conducts(other)) return Climb{0, 0, extent};
      const double unbraked = c / at_start.heads.factor(node, other, c);
      return Climb{unbraked, unbraked * rise, extent};
    });
    double head = lifts[node];
    double brake = 1;
    if (sum.conductance > 0 && at_start.role[node] == Role::dry) {
      const double rise =
          sum.lift / sum.conductance;  // from where the node starts to fill to where it is full
      head += rise * larger(-2.0, smaller(2.0, 0.5 - at_start.room[node] / pores[node]));
      // Sideways the resistance is zero and downhill negative, and neither would hold a slow front still. A
      // positive one takes its place, and is made up for in advance as far as the front is really moving.
      const double per_rise = implicitness * phase.span / pores[node];
      const double braking = larger(larger(rise, -rise), 0.7 * sum.extent);
      const double stiffness = sum.conductance * per_rise * braking;
      const double braked_share = larger(0.0, smaller(1.0, stiffness / mild_stiffness - 1));
      brake = 1 / (1 + braked_share * stiffness);
      const double inflow = phase.is_step ? -at_start.outflow(node, pressure) : 0;
      const double moving =
          braked_share > 0 ? smaller(1.0, 10 * larger(inflow, -inflow) / (sum.conductance * braking)) : 0;
      const double made_up = (rise - braking) * moving * moving;
      head += per_rise * inflow * ((1 - braked_share) * rise + braked_share * made_up);
    }
    heads[node] = static_cast<float>(head);
    brakes[node] = static_cast<float>(brake);
  }
};

struct FindLeastBrake {
  SparseView edges;
  std::span<const float> brakes;
  std::span<float> least;

  WETOUT_HD void operator()(Index node) const {
    least[node] = brakes[node];
    for (const Index at : edges.entries(node)) least[node] = smaller(least[node], brakes[edges.columns[at]]);
  }
};

struct NoteWet {
  Balance at_start;
  std::span<const float> lifts;
  std::span<float> heads, brakes;
  SetView band, was_wet;

  WETOUT_HD void operator()(Index node) const {
    was_wet.assign(node, at_start.conducts(node));
    if (!at_start.conducts(node) && band.contains(node)) return;
    heads[node] = lifts[node];
    brakes[node] = 1;
  }
};

}  // namespace

Gravity::Gravity(Workspace& work) : work_(work) {
  if (work.process.weight() == 0) return;
  const std::span points = std::span(work.model.subdomain.mesh.points).first(work.owned());
  Smallest lowest;
  Largest highest;
  for (const Vec3 point : points) {
    lowest = lowest + Smallest{work.process.height_of(point)};
    highest = highest + Largest{work.process.height_of(point)};
  }
  lowest_ = work.comm.combine(lowest).value;
  highest_ = work.comm.combine(highest).value;
  std::vector<float> lifts(work.size());
  for (Index node = 0; node < count(points); ++node)
    lifts[node] = static_cast<float>(lift_at(work.process.height_of(points[node])));
  lifts_ = Array<float>(work.exec, lifts);
  work.matrix().halo.forward(lifts_);
  heads_ = Array<float>(work.exec, lifts);
  brakes_ = Array<float>(work.exec, std::vector<float>(work.size(), 1));
  least_brakes_ = Array<float>(work.exec, std::vector<float>(work.size(), 1));
  was_wet_ = RowSet(work.exec, work.size());
}

void Gravity::begin(const Phase& phase, const Balance& at_start) {
  if (work_.process.weight() == 0) return;
  for_each(work_.exec, work_.band(),
           FindHead{at_start, lifts_, work_.network.pores, work_.state.pressure, phase, heads_, brakes_});
  for_each(work_.exec, work_.size(), NoteWet{at_start, lifts_, heads_, brakes_, work_.state.band, was_wet_});
  work_.matrix().halo.forward(heads_);
  work_.matrix().halo.forward(brakes_);
  for_each(work_.exec, work_.owned(), FindLeastBrake{work_.matrix().edges, brakes_, least_brakes_});
  work_.matrix().halo.forward(least_brakes_);
  scale_ = phase.scale();
}

}  // namespace wetout
