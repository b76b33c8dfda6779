#include "solver/flow/pace.hpp"

#include <algorithm>

#include "solver/flow/archive.hpp"

namespace wetout {
namespace {

/// In a row. An event at the very start could be closed in on for ever.
constexpr int most_refusals = 24;
constexpr double most_misplaced = 3e-3;  // of the pores

}  // namespace

double Pace::room_left() const {
  return std::max(0.0, extent_.gate_pores + extent_.reachable_pores - work_.state.resin);
}

double Pace::time_to_fill(double volume, const Rates& rates) const {
  return rates.inflow() > 0 ? volume * work_.process.resin.viscosity.at(work_.state.time) / rates.inflow()
                            : 0;
}

double Pace::usual_volume() const {
  return (extent_.gate_pores + extent_.reachable_pores) / work_.model.run.steps;
}

double Pace::usual_duration(const Rates& rates, double since) const {
  const State& state = work_.state;
  const int steps = work_.model.run.steps;
  const double usual = usual_volume();
  // The first steps double and the last ones halve; and none takes long, as in a dense patch it would.
  const double volume = std::min({usual, std::max({state.resin, extent_.gate_pores, 1e-6 * usual}),
                                  std::max(room_left() / 2, usual / 16)});
  const double longest = 2 * (state.time + time_to_fill(std::max(room_left(), volume), rates)) / steps;
  double duration = std::min(time_to_fill(volume, rates), longest);
  if (since >= 0) {
    if (rates.inflow() <= 0) duration = never;
    // What relaxes does so at first quickly and then ever more slowly; but little can before resin is in.
    const bool is_starting = rates.inflow() > 0 && state.resin < usual / 2 && !work_.process.swells();
    const double growth = is_starting ? 3 : 12.5 / steps;
    if (state.time > 0) duration = std::min(duration, growth * (state.time - since + state.time / 50));
  }
  // A rough front that gravity holds still rings in long steps, and would be left with resin out of place.
  const bool rings = work_.process.weight() > 0 && state.misplaced > most_misplaced * extent_.pores &&
                     state.time > 0 &&
                     !(rates.inflow() > 0 && time_to_fill(state.misplaced, rates) < duration);
  if (rings) duration /= 8;
  // Even a front that is a million times faster than it has been must move the clock.
  return std::max(duration, 1e-14 * state.time);
}

double Pace::next_end(double duration, double until) const {
  const double now = work_.state.time;
  double end = std::min({now + duration, until, cap_});
  if (bracket_ < never)
    end = std::min(end, bracket_ - now <= tolerance_ * bracket_ ? bracket_ : (now + bracket_) / 2);
  // A gate's table is integrated exactly, but a front that it turns back needs the step to end there.
  double knot = now;
  for (const Port& gate : work_.process.gates) {
    for (const Curve& curve : {gate.pressure, gate.flow_rate.value_or(0)}) {
      for (const double time : curve.knots()) {
        if (time > now && time <= end)
          knot = end == never && knot > now ? std::min(knot, time) : std::max(knot, time);
      }
    }
  }
  return knot > now ? knot : end < never ? end : now + 1;
}

bool Pace::keeps_event(double end, double tolerance) {
  if (end - work_.state.time <= tolerance * end * (1 + 1e-9) || ++refusals_ > most_refusals) return true;
  bracket_ = end;
  tolerance_ = tolerance;
  return false;
}

bool Pace::keeps_volume(double end, double volume) {
  if (volume <= 3 * usual_volume() || ++refusals_ > most_refusals) return true;
  cap_ = work_.state.time + (end - work_.state.time) * usual_volume() / volume;
  return false;
}

void Pace::commit(double end, bool had_event) {
  if (had_event || end >= bracket_) bracket_ = never;
  cap_ = never;
  refusals_ = 0;
}

void Pace::persist(Archive& archive) {
  archive.record("pace", [&](Record& record) { record(bracket_, tolerance_); });
}

}  // namespace wetout
