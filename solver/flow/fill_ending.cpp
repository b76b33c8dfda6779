// How a Fill knows that it is over.
#include <algorithm>
#include <cmath>

#include "solver/flow/fill.hpp"

namespace wetout {
namespace {

/// The front is at rest when vents leave it less than this share of both the resin and the pressure.
constexpr double trickle = 1e-6;
/// Or when, at its present rate, it would fill less than this share of the pores in as long again,
constexpr double resting_share = 1e-3;
/// and this share of the pressure is all that is left to drive it.
constexpr double resting_drive = 3e-3;
/// The most resin that is spent on sweeping pockets out while the mold gets no fuller, in its pore volumes.
constexpr double longest_flush = 2;
/// Of the pores.
constexpr double large_pocket = 0.03;
/// A flush begins when this many times as much resin passes pockets, and leaves, as they take up.
constexpr double passing_over_shrinking = 5;
/// Of the pores. Smaller pockets stay where they are.
constexpr double least_flushed = 0.005;
/// Of the pores, in a full mold. Only rounding, between permeabilities some 10^15 times apart, leaves more.
constexpr double largest_imbalance = 0.02;

std::int64_t most_steps(const Model& model) {
  std::int64_t knots = count(model.process.resin.viscosity.knots());
  for (const Port& gate : model.process.gates)
    knots += count(gate.pressure.knots()) + (gate.flow_rate ? count(gate.flow_rate->knots()) : 0);
  return std::int64_t{400} * std::max(model.run.steps, RunOptions{}.steps) + 10 * knots;
}

/// Resin on its way out through gates, which draws pockets along as that through vents does.
struct Backflow {
  double flow = 0;    ///< [m^3/s]
  double volume = 0;  ///< so far
  double in_last_step = 0;
};

Backflow measure_backflow(std::span<const Reading> history, int gates) {
  Backflow back;
  for (int g = 0; g < gates; ++g) back.flow -= std::min(history.back().ports[g].flow, 0.0);
  for (int k = 1; k < count(history); ++k) {
    back.in_last_step = 0;
    for (int g = 0; g < gates; ++g)
      back.in_last_step += std::max(0.0, history[k - 1].ports[g].volume - history[k].ports[g].volume);
    back.volume += back.in_last_step;
  }
  return back;
}

/// Through vents and gates, from the first of these readings to the last.
double resin_out(std::span<const Reading> readings, int gates) {
  double volume = measure_backflow(readings, gates).volume;
  for (int p = gates; p < count(readings.back().ports); ++p)
    volume += readings.back().ports[p].volume - readings.front().ports[p].volume;
  return volume;
}

double sum_over_pockets(const State& state, double Region::* quantity) {
  double sum = 0;
  for (const Region& region : state.regions)
    sum += region.kind == Region::Kind::pocket ? region.*quantity : 0;
  return sum;
}

}  // namespace

double Fill::power() const {
  double inflow = rates_.inflow() + rates_.pockets.through;
  const double now = state().time;
  if (!is_plain() && now > 0) {
    const double viscosity = work_.process.resin.viscosity.at(now);
    inflow = std::max({inflow, -rates_.front.into_front, swelling_ * viscosity,
                       0.2 * resting_share * extent_.pores * viscosity / now});
  }
  if (inflow <= 0) return last_power_;
  // Vents on the way take their share of the pressure as they do of the resin.
  const double share = inflow / (inflow + std::max(0.0, rates_.front.into_vents));
  return std::max(drive(), 1.0) * inflow * std::max(share, trickle);
}

void Fill::note_standstill() {
  if (standstill_.reading > 0 || ended()) return;
  const double volume = sum_over_pockets(state(), &Region::volume);
  if (volume <= least_flushed * extent_.pores) return;
  const double viscosity = work_.process.resin.viscosity.at(state().time);
  const Backflow back = measure_backflow(std::span(history_).last(1), count(state().gates));
  const double leaving = rates_.front.into_vents + viscosity * back.flow;
  if (std::min(rates_.pockets.through, leaving) > passing_over_shrinking * std::abs(rates_.pockets.net))
    standstill_ = {count(history_) - 1, volume, sum_over_pockets(state(), &Region::gas)};
}

std::optional<Flush> Fill::flush() const {
  if (standstill_.reading == 0) return {};
  const std::span since = std::span(history_).subspan(standstill_.reading);
  const double resin = resin_out(since, count(state().gates));
  const double gas = state().fill_time ? 0 : sum_over_pockets(state(), &Region::gas);
  const double cleared = standstill_.volume * (1 - gas / standstill_.gas);
  const bool has_moved_air = resin > (cleared > least_flushed * extent_.pores ? cleared : extent_.pores);
  if (!has_moved_air) return {};
  return Flush{since.front().time, standstill_.volume / extent_.pores, resin};
}

bool Fill::at_rest() {
  const Flows& front = rates_.front;
  const Pockets::Flows& pockets = rates_.pockets;
  const bool is_starved =
      front.into_gaining + pockets.shrinking <=
      trickle * std::min(std::max(0.0, front.into_vents), drive() * front.front_conductance);
  if (is_plain()) return is_starved;

  const double now = state().time;
  const auto changes_later = [&](const Port& gate) {
    return gate.pressure.knots().back() > now || (gate.flow_rate && gate.flow_rate->knots().back() > now);
  };
  if (now < kept_until_ || valves_.next_time() < never ||
      std::ranges::any_of(work_.process.gates, changes_later))
    return false;

  // Whatever goes on, it has long brought nothing.
  if (std::abs(state().resin - last_change_.resin) > 2 * resting_share * extent_.pores ||
      valves_.last_time() > last_change_.time) {
    last_change_ = {now, state().resin, state().steps};
  }
  const bool has_changed = last_change_.steps == state().steps;
  const double fraction = history_.back().filled_fraction;
  const Backflow back = measure_backflow(history_, count(state().gates));
  const double lost = state().vented + back.volume;
  if (has_changed && fraction >= std::ranges::max(history_, {}, &Reading::filled_fraction).filled_fraction)
    vented_unswept_ = lost;
  // Air that leaves through a gate shows in no rate, only in what the step has gained.
  const double gain = fraction - history_[history_.size() - 2].filled_fraction;
  const bool loses_air = air_.has_pockets() && back.flow > 0 && back.in_last_step > 0 &&
                         gain > resting_share * back.in_last_step / extent_.pores;
  if (loses_air || (pockets.through > 0 && has_changed)) return false;
  // A bag's fabric follows a leap in the pressure a step or two late.
  const bool is_unsettled = work_.process.swells() && state().misplaced > 3 * resting_share * extent_.pores;
  if (is_unsettled && state().steps - last_change_.steps < 4) return false;
  if (state().steps - last_change_.steps > 2 * model().run.steps && now > 4 * last_change_.time) return true;

  const double viscosity = work_.process.resin.viscosity.at(now);
  const double conductance =
      (front.front_conductance + pockets.conductance) / std::sqrt(static_cast<double>(extent_.reachable) + 1);
  const auto is_slow = [&](double rate) {
    // In steps far longer than a pocket needs to settle, what the solves leave over looks like a rate.
    const bool brings_little =
        rate * now / viscosity <= resting_share * extent_.pores || now > 4 * last_change_.time;
    return brings_little &&
           (rate <= resting_drive * std::max(drive(), resting_drive * highest_drive_) * conductance ||
            conductance == 0 || drive() == 0);
  };
  const double front_rate =
      std::max(std::abs(front.into_front), work_.process.weight() > 0 ? 0 : front.into_gaining / 10) +
      front.into_vent_pores;
  const double pocket_rate =
      front.into_vents > 0 ? pockets.shrinking : std::max(pockets.shrinking, -pockets.net);
  const bool is_flush_spent = lost - vented_unswept_ > longest_flush * extent_.pores;
  // A pocket that is pushed along shrinks and swells from node to node, and may never look slow.
  if (is_flush_spent && pockets.through > pocket_rate && is_slow(front_rate)) return true;
  if (!is_slow(front_rate + pocket_rate)) {
    if (front.into_gaining > 0) vented_unswept_ = lost;
    return false;
  }
  // A large pocket that has reached a gate loses its air in fits and starts.
  const bool may_lose_air = back.flow > 0 && back.in_last_step > resting_share * extent_.pores &&
                            std::ranges::any_of(state().regions, [&](const Region& region) {
                              return region.gas > 0 && region.volume > large_pocket * extent_.pores;
                            });
  if (is_flush_spent) return true;
  return !may_lose_air && !equations_.pockets.any_is_swept(front.into_vents + back.flow * viscosity);
}

void Fill::check_headway(bool was_cut_short) {
  const auto fail = [&](const char* what) {
    throw NoConvergence(
        what + std::to_string(state().steps) +
        " steps. Look for nearly flat elements with wetout check, or for extreme permeabilities.");
  };
  const double fraction = state().resin / extent_.pores;
  const bool is_full = state().status == Status::filled && is_plain();
  const double slack = is_full ? model().run.dry_spot_tolerance + largest_imbalance : 2;
  if (!(std::abs(fraction - 1) < slack && fraction < 2 && std::isfinite(state().time)))
    fail("the fill lost its balance of resin after ");
  free_steps_ += was_cut_short ? 0 : 1;
  if (!ended() && free_steps_ > most_steps(model())) fail("the fill had not ended after ");
}

void Fill::wake() {
  if (state().status != Status::stalled && state().status != Status::dry_spots) return;
  if (state().time < std::min(work_.process.resin.gel_time, model().run.end_time))
    work_.state.status = Status::running;
}

void Fill::keep_going(double until) {
  if (!work_.process.is_controlled()) return;
  kept_until_ = until < never ? until : 0;
  if (kept_until_ > state().time) wake();
}

void Fill::declare_full(bool but_for_cut_off) {
  State& state = work_.state;
  // Under a bag, the thickness settles after the gates have closed.
  const auto closes = [](const Port& gate) { return gate.valve.ever_closes(); };
  const bool goes_on = work_.process.swells() && std::ranges::any_of(work_.process.gates, closes);
  if (but_for_cut_off && !goes_on) extent_.pores -= fill_vents(work_);
  const double tolerance = model().run.dry_spot_tolerance * extent_.pores;
  const double dry = but_for_cut_off ? extent_.cut_off_pores : extent_.pores - state.resin;
  if (dry > tolerance) {
    double trapped = 0;
    double open = extent_.cut_off_pores;
    for (const Region& region : state.regions)
      (region.kind == Region::Kind::pocket ? trapped : open) += region.volume;
    const bool is_air = !but_for_cut_off && trapped > 0 && open <= std::max(tolerance, 0.05 * trapped);
    state.status = is_air ? Status::dry_spots : Status::stalled;
    return;
  }
  state.fill_time = state.time;
  if (!state.time_to_99) state.time_to_99 = state.time;
  valves_.fire(Trigger::Cause::filled, 0);
  if (!goes_on) state.status = Status::filled;
}

void Fill::judge() {
  State& state = work_.state;
  highest_drive_ = std::max(highest_drive_, drive());
  note_standstill();
  const double gel_time = work_.process.resin.gel_time;
  if (!ended() && state.fill_time) {
    const double since = state.time - valves_.last_time();
    const bool has_settled = state.time >= kept_until_ && valves_.next_time() == never &&
                             since > 0.1 * state.time && swelling_ * since <= resting_share * extent_.pores;
    if (has_settled || state.time >= std::min(gel_time, model().run.end_time)) {
      extent_.pores -= fill_vents(work_);
      state.status = Status::filled;
    }
  } else if (!ended() && !all_wet() && at_rest()) {
    declare_full(false);
  } else if (!ended() && state.time >= std::min(gel_time, model().run.end_time)) {
    state.status = state.time >= gel_time ? Status::gelled : Status::time_limit;
  }

  const double left = pace_.room_left();
  const double by_volume = state.resin / (state.resin + left);
  const double by_time = state.time / (state.time + pace_.time_to_fill(left, rates_));
  const double by_limit = state.time / std::min(gel_time, model().run.end_time);
  progress_ = ended() ? 1 : std::max({progress_, (by_volume + by_time) / 2, by_limit});
}

}  // namespace wetout
