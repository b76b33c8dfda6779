#include "solver/flow/pockets.hpp"

#include <algorithm>
#include <cmath>

#include "solver/flow/air.hpp"
#include "solver/flow/archive.hpp"
#include "solver/parallel/group_sums.hpp"

namespace wetout {
namespace {

/// A pocket that would keep less than this many nodes' volume stays in its place.
constexpr double fewest_nodes_to_move = 8;
/// The share of the outflow that must pass through a pocket for a flush to move it far.
constexpr double least_swept_flow = 0.05;
/// The share of a pocket that one spill may fill, so that none closes before its air has pushed back.
constexpr double largest_spill = 0.7;

// Air is thousands of times as mobile as resin, but such a contrast would only slow the multigrid. It counts
// where resin is pushed through a pocket that takes up a large share of the pores.
constexpr float usual_mobility = 30;
constexpr float mobility_if_swept = 300;
constexpr double large_share = 0.03;

bool is_pocket(const Region& region) { return region.kind == Region::Kind::pocket; }

bool is_too_small_to_move(const Region& pocket, double volume) {
  return volume < fewest_nodes_to_move * pocket.pores / pocket.nodes;
}

/// The weight of the end that makes a step exact for a decay through `x` time constants.
double implicitness_for(double x) { return x < 0.3 ? 0.525 : 1 / (1 - std::exp(-x)) - 1 / x; }

struct MeasureNode {
  Balance balance;
  std::span<const int> region;
  std::span<const double> pressure;

  WETOUT_HD GroupTerm<3> operator()(Index node) const {
    if (!holds_air(balance.role[node])) return {};
    const Feed feed = feed_of(balance, node, pressure);
    // A bubble's resin passes straight through, so count what comes from outside the pocket.
    const double out = balance.matrix.edges.sum<2>(node, {}, [&](float c, Index other) {
      return is_wet(balance.role[other]) ? larger(balance.flow(node, other, c, pressure), 0.0) : 0;
    });
    return {region[node], {feed.inflow, out, feed.conductance}};
  }
};

struct PinNode {
  AirView air;
  std::span<Role> role;
  SetView band;

  WETOUT_HD void operator()(Index node) const {
    if (!holds_air(role[node])) return;
    role[node] = air.at(node).is_pinned ? Role::bubble : Role::dry;
    if (role[node] == Role::bubble) band.insert(node);
  }
};

/// A pocket gives way along its rim, so that squeezing it moves no air; a pinned one wherever it has air.
/// Returns the weight and the room.
struct WeighNode {
  Balance balance;
  AirView air;
  SetView band;
  std::span<const float> fabric, runners;
  std::span<const double> pores;
  std::span<float> weights;

  WETOUT_HD GroupTerm<2> operator()(Index node) const {
    if (!holds_air(balance.role[node]) || !air.at(node).is_pocket) return {};
    double weight = 0;
    if (balance.role[node] == Role::bubble) {
      weight = air_weight(balance.room[node], pores[node]);
    } else {
      for (const Index at : balance.matrix.edges.entries(node)) {
        if (!balance.conducts(balance.matrix.edges.columns[at])) continue;
        weight += larger(fabric[at] + (runners.empty() ? 0 : runners[at]), 0.0F);
        band.insert(node);
      }
    }
    weights[node] = static_cast<float>(weight);
    return {air.region[node], {weights[node], balance.room[node]}};
  }
};

/// Its weight, that times its unknown, and how much it is overfilled.
struct ReadNode {
  Balance balance;
  AirView air;
  std::span<const float> weights;
  std::span<const double> w;

  WETOUT_HD GroupTerm<3> operator()(Index node) const {
    if (!holds_air(balance.role[node]) || !air.at(node).is_pocket) return {};
    return {air.region[node],
            {weights[node], weights[node] * w[node], larger(-balance.room_after(node, w), 0.0)}};
  }
};

}  // namespace

Pockets::Flows Pockets::measure(const Balance& balance) {
  State& state = work_.state;
  gases_.assign(state.regions.size(), {});
  for (int r = 0; r < count(gases_); ++r) {
    gases_[r].terms = {state.regions[r].pressure - work_.process.air_pressure, is_pocket(state.regions[r])};
  }
  upload();
  if (std::ranges::none_of(state.regions, is_pocket)) return {};

  work_.matrix().halo.forward(state.role);
  const auto sums = sum_by_group(work_.comm, work_.exec, work_.band(), count(gases_),
                                 MeasureNode{balance, state.region, state.pressure});
  Flows all;
  for (int r = 0; r < count(gases_); ++r) {
    if (!is_pocket(state.regions[r])) continue;
    const auto [net, out, conductance] = sums[r];
    gases_[r].net = net;
    gases_[r].through = std::max(0.0, out + std::min(net, 0.0));
    gases_[r].conductance = conductance;
    all = {all.shrinking + std::max(net, 0.0), all.net + net, all.through + gases_[r].through,
           all.conductance + conductance};
  }
  return all;
}

double Pockets::longest_span() const {
  const double pores = extent_.pores;
  const double share = 12.5 / work_.model.run.steps;
  double longest = never;
  for (int r = 0; r < count(gases_); ++r) {
    const double volume = work_.state.regions[r].volume;
    const Gas& gas = gases_[r];
    // Small ones do not hold the fill back, and a step too long for them pins them.
    if (gas.net != 0)
      longest = std::min(longest, share * std::max(2 * volume, 0.03 * pores) / std::abs(gas.net));
    if (gas.through > 0 && volume > 0.02 * share * pores)
      longest = std::min(longest, share * std::clamp(volume, 0.01 * pores, 0.08 * pores) / gas.through);
  }
  return longest;
}

bool Pockets::any_is_swept(double into_vents) const {
  const double pores = extent_.pores;
  const double least = pores * std::max(work_.model.run.dry_spot_tolerance, 0.25 / work_.model.run.steps);
  for (int r = 0; r < count(gases_); ++r) {
    const Region& region = work_.state.regions[r];
    if (into_vents > 0 && gases_[r].through > least_swept_flow * into_vents && region.volume > least &&
        !is_too_small_to_move(region, region.volume))
      return true;
  }
  return false;
}

void Pockets::begin(const Phase& phase, double highest) {
  phase_ = phase;
  highest_ = highest;
  State& state = work_.state;
  for (int r = 0; r < count(gases_); ++r) {
    Region& region = state.regions[r];
    Gas& gas = gases_[r];
    gas.terms.level = phase.scale() * (region.pressure - work_.process.air_pressure);
    gas.terms.spill_share = 1;
    gas.about = gas.found = region.pressure;
    if (!is_pocket(region)) continue;
    if (phase.is_step) {
      const double left = std::max(region.volume - gas.net * phase.span, region.gas / highest);
      region.pinned = is_too_small_to_move(region, left) || gas.through * phase.span > 0.51 * region.volume ||
                      region.volume < 0.25 * region.pores;
    }
    gas.terms.mobility = gas.through > 0.3 * std::abs(gas.net) && region.volume > large_share * extent_.pores
                             ? mobility_if_swept
                             : usual_mobility;
    gas.terms.is_pinned = region.pinned;
    // The conductance to the resin far off is about that of the rim, over the pocket's width in nodes.
    const double stiffness = phase.span * gas.conductance / std::sqrt(region.nodes) * region.pressure *
                             region.pressure / region.gas;
    gas.implicitness = region.pinned ? 1 : implicitness_for(stiffness);
  }
  upload();
  if (phase.is_step && (terms_.size() > 0 || has_pinned_))
    for_each(work_.exec, work_.owned(), PinNode{view(), state.role, state.band});
  has_pinned_ = std::ranges::any_of(state.regions, &Region::pinned);
}

// With P the pressure at the start and P' at the end, the volume left is V (2 - P' / about), where
// V = gas / about, and the step's mean pressure is P + implicitness (P' - P).
void Pockets::weigh(const Balance& balance, std::span<const float> runner_values) {
  const State& state = work_.state;
  if (std::ranges::none_of(state.regions, is_pocket)) return;
  if (weights_.size() == 0) weights_ = Array<float>(work_.exec, work_.owned());
  const WeighNode weigh{
      balance, view(), state.band, work_.network.fabric_values, runner_values, work_.network.pores, weights_};
  const auto sums = sum_by_group(work_.comm, work_.exec, work_.matrix().unknowns(), count(gases_), weigh);
  for (int r = 0; r < count(gases_); ++r) {
    Gas& gas = gases_[r];
    const auto [weight, room] = sums[r];
    gas.room = room;
    if (weight == 0) continue;
    const double start = state.regions[r].pressure;
    const double above = start - work_.process.air_pressure;
    const double volume = state.regions[r].gas / gas.about;
    gas.terms.ground = volume / (gas.about * gas.implicitness * phase_.span * weight);
    // A bubble's own room is in its own equation.
    const double given_up =
        (gas.terms.is_pinned ? 0 : room) + volume * ((start - above / gas.implicitness) / gas.about - 2);
    gas.terms.sink = phase_.is_step ? given_up / weight : -gas.terms.ground * above;
  }
  upload();
}

bool Pockets::relinearise(const Balance& balance, std::span<const double> w) {
  const State& state = work_.state;
  if (std::ranges::none_of(state.regions, is_pocket)) return true;
  const auto sums = sum_by_group(work_.comm, work_.exec, work_.band(), count(gases_),
                                 ReadNode{balance, view(), weights_, w});
  bool is_met = true;
  for (int r = 0; r < count(gases_); ++r) {
    const auto [weight, moment, surplus] = sums[r];
    if (weight == 0) continue;
    const Region& region = state.regions[r];
    Gas& gas = gases_[r];
    gas.terms.level = moment / weight;
    gas.terms.spill_share = static_cast<float>(
        std::min(1.0, largest_spill * std::max(gas.room, 0.0) / std::max(surplus, 1e-300)));
    const double mean = gas.terms.level / phase_.span + work_.process.air_pressure;
    const double end = region.pressure + (mean - region.pressure) / gas.implicitness;
    gas.found = std::max(end, gas.about / 2);
    const double misfit = region.gas * (1 / gas.found - (2 - end / gas.about) / gas.about);
    is_met = is_met && misfit <= std::max(0.02 * region.gas / gas.found, 0.5 * region.pores / region.nodes);
    gas.about = std::min(gas.found, 8 * gas.about);
  }
  upload();
  return is_met;
}

double Pockets::volume_after() const {
  double volume = 0;
  for (int r = 0; r < count(gases_); ++r)
    volume += gases_[r].terms.is_pocket ? work_.state.regions[r].gas / gases_[r].found : 0;
  return volume;
}

void Pockets::commit() {
  for (int r = 0; r < count(gases_); ++r) {
    double& pressure = work_.state.regions[r].pressure;
    if (gases_[r].terms.is_pocket) pressure = std::min(gases_[r].found, std::max(pressure, highest_));
  }
}

void Pockets::persist(Archive& archive) {
  archive.record("pockets", [&](Record& record) { record(has_pinned_); });
}

void Pockets::upload() {
  std::vector<AirTerms> terms;
  for (const Gas& gas : gases_) terms.push_back(gas.terms);
  if (std::ranges::none_of(terms, [](const AirTerms& one) { return one.is_pocket || one.level != 0; }))
    terms.clear();
  if (terms.size() != terms_.size()) terms_ = Array<AirTerms>(work_.exec, terms.size());
  terms_.upload(terms);
}

}  // namespace wetout
