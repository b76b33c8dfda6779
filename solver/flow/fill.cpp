#include "solver/flow/fill.hpp"

#include <algorithm>
#include <cmath>

#include "solver/flow/arrival.hpp"
#include "solver/flow/recede.hpp"
#include "solver/parallel/kernels.hpp"

namespace wetout {
namespace {

// Relative errors in the energy norm. Only the last step's solves decide the fill time.
constexpr double loose_w = 1e-2;
constexpr double loose_pressure = 3e-2;
constexpr double tight = 1e-6;

// How near a step must end to an event, as a share of the time so far. A sensor that switches nothing is
// dated from a step's end, and only needs the step not to be long.
constexpr double event_tolerance = 1e-3;
constexpr double sensor_tolerance = 0.025;

}  // namespace

Fill::Fill(const Communicator& comm, Executor& exec, const Model& model, Network network)
    : work_(comm, exec, model, std::move(network)),
      is_steady_(model.process.is_steady()),
      equations_(work_, extent_),
      air_(work_),
      valves_(work_, equations_),
      front_(work_, equations_),
      gates_(work_, equations_, front_),
      probes_(work_),
      pace_(work_, extent_),
      w_(exec, work_.size()),
      wet_sensors_(model.sensors.size()) {
  if (valves_.switch_due().any && !is_steady_) front_.refit();
  extent_ = measure_extent(work_);
  work_.state.resin = extent_.gate_pores;
  begin({false, 0, 0, last_span_}, work_.state.pressure);
  // The air of the gates' own nodes has gone into the rest.
  work_.state.regions.front().pressure *=
      extent_.pores / std::max(extent_.pores - extent_.gate_pores, extent_.pores / 2);
  update_air(0);
  // With a span near zero, a pocket's air and a bag's fabric have had no time to give.
  last_span_ = 1e-9;
  solve_pressure(loose_pressure);
  record();
}

void Fill::step(double until) {
  State& state = work_.state;
  const double start = state.time;
  switch_valves();
  until = std::min({until, model().run.end_time, work_.process.resin.gel_time, valves_.next_time()});

  // Find the front at the step's end. If something has happened on the way, try a shorter step.
  double end = 0;
  Outlook outlook;
  for (;;) {
    end = choose_end(until);
    settle(end);
    outlook = look_ahead();
    if (keeps(outlook, end)) break;
    front_.undo();
    begin({false, start, start, last_span_}, state.pressure);
    front_.follow_roles();
  }
  const bool is_exact = all_wet();
  if (is_exact) outlook.is_full = end_as_mold_fills(end, until);
  pace_.commit(end, outlook.is_full || !outlook.causes.empty() || !outlook.sensors.empty());
  advance(end, outlook.is_full);

  for (const int sensor : outlook.sensors) wet_sensors_[sensor] = true;
  for (const auto& [cause, which] : outlook.causes) {
    if (cause == Trigger::Cause::sensor) state.sensor_times[which] = end;
    valves_.fire(cause, which);
  }
  if (outlook.is_full) {
    declare_full(true);
  } else if (!is_exact) {
    update_air(start);
  }
  record();
  switch_valves();
  judge();
  check_headway(end >= until);
}

double Fill::choose_end(double until) {
  const double now = state().time;
  const double since = is_plain() ? -1 : work_.process.swells() ? valves_.last_time() : 0;
  const double for_pockets = equations_.pockets.longest_span() * work_.process.resin.viscosity.at(now);
  return pace_.next_end(std::min(pace_.usual_duration(rates_, since), std::max(for_pockets, 1e-4 * now)),
                        until);
}

void Fill::begin(const Phase& phase, std::span<double> x) {
  const std::vector<double> ports = gates_.begin(phase);
  const bool are_held = is_plain() && !equations_.is_active() && state().steps > 0;
  equations_.begin(phase, x, are_held ? std::vector<double>{} : ports, work_.process.air_pressure + drive());
}

void Fill::settle(double end) {
  const double start = state().time;
  const double span = work_.process.resin.span(start, end);
  for_each(work_.exec, count(w_), Blend<double>{0, span, work_.state.pressure, w_});
  begin({true, start, end, span}, w_);
  if (equations_.is_active() && is_plain()) front_.follow_roles();
  Front::Aim aim{std::pow(loose_w * span, 2) * power(),
                 span * (rates_.inflow() + rates_.pockets.through),
                 is_plain(),
                 {}};
  if (!is_plain()) {
    aim.review = [&] {
      const bool gates_agree = !gates_.any_coupled() || gates_.correct(w_);
      return equations_.pockets.relinearise(equations_.balance(), w_) && gates_agree;
    };
  }
  front_.settle(w_, aim);
}

namespace {

struct Remainder {
  GlobalIndex open_nodes = 0;  ///< dry, and not in a pocket
  double wetted = 0;

  WETOUT_HD Remainder operator+(Remainder other) const {
    return {open_nodes + other.open_nodes, wetted + other.wetted};
  }
};

struct SurveyNode {
  std::span<const Role> role;
  AirView air;
  std::span<const double> room;

  WETOUT_HD Remainder operator()(Index node) const {
    return {role[node] == Role::dry && !air.at(node).is_pocket ? 1 : 0,
            role[node] == Role::trial ? room[node] : 0};
  }
};

}  // namespace

Fill::Outlook Fill::look_ahead() {
  using Cause = Trigger::Cause;
  const Process& process = work_.process;
  const Balance balance = equations_.balance();
  Outlook outlook;
  if (std::ranges::count(wet_sensors_, false) > 0) {
    const std::vector<bool> wet = probes_.wet_sensors(balance, w_);
    for (int s = 0; s < count(wet); ++s) {
      if (!wet[s] || wet_sensors_[s]) continue;
      outlook.sensors.push_back(s);
      if (s == watched_sensor_ || valves_.awaits(Cause::sensor, s))
        outlook.causes.emplace_back(Cause::sensor, s);
    }
  }
  if (is_plain()) return outlook;

  const Remainder left = work_.comm.combine(
      reduce(work_.exec, work_.owned(), SurveyNode{state().role, equations_.pockets.view(), state().room}));
  outlook.volume = left.wetted;
  outlook.is_full = !state().fill_time && left.open_nodes == 0 &&
                    equations_.pockets.volume_after() <= model().run.dry_spot_tolerance * extent_.pores;
  if (process.vents.empty()) return outlook;
  const std::vector<Wetting> ports = measure_wetting(work_, balance, w_);
  for (int p = count(process.gates); p < process.ports(); ++p) {
    if (valves_.awaits(Cause::wet, p) && (ports[p].overflows() || ports[p].wet_nodes > 0))
      outlook.causes.emplace_back(Cause::wet, p);
    if (state().valves[p].is_open && ports[p].fed_nodes > 0 && !ports[p].overflows() &&
        rates_.front.into_vents >= 0)
      outlook.is_full = false;
  }
  return outlook;
}

bool Fill::keeps(const Outlook& outlook, double end) {
  if (outlook.is_full || !outlook.causes.empty()) return pace_.keeps_event(end, event_tolerance);
  if (!outlook.sensors.empty() && state().time > 0 && !all_wet() && !pace_.keeps_event(end, sensor_tolerance))
    return false;
  return pace_.keeps_volume(end, outlook.volume);
}

// Once the last node is wet all is linear in time, and the step is moved to end just as the mold is full.
bool Fill::end_as_mold_fills(double& end, double until) {
  State& state = work_.state;
  const Resin& resin = work_.process.resin;
  const Phase phase = equations_.phase();
  if (phase.span > 0)
    for_each(work_.exec, work_.matrix().unknowns(), Blend<double>{-1, 2 / phase.span, w_, state.pressure});
  last_power_ = power();
  front_.solve(state.pressure, {}, {.error_energy = tight * tight * last_power_});
  front_.solve(w_, state.room, {.error_energy = std::pow(tight * resin.span(0, end), 2) * last_power_});
  const double when =
      resin.time_after(end, remaining_until_full(work_, equations_.balance(), w_, phase.span));
  for_each(work_.exec, count(w_),
           Blend<double>{1, resin.span(end, std::min(when, until)), state.pressure, w_});
  end = std::min(when, until);
  return when <= until;
}

void Fill::advance(double end, bool is_full) {
  State& state = work_.state;
  const double start = state.time;
  const double span = equations_.phase().span;
  const double resin_before = state.resin;
  const bool was_plain = is_plain();
  const Balance in_step = equations_.balance();

  const Bag::Growth growth = equations_.bag.commit(w_, span);
  extent_.pores += growth.net;
  extent_.reachable_pores += growth.net;
  swelling_ = growth.gross / std::max(end - start, 1e-300);
  note_arrivals(work_, in_step, w_);
  commit(work_, in_step, w_);
  if (!was_plain) {
    gates_.commit();
    equations_.pockets.commit();
    if (recede(work_, in_step, w_)) recount(work_);
  }
  const double nearly = 0.99 * extent_.pores;
  if (!state.time_to_99 && state.resin >= nearly) {
    state.time_to_99 =
        start + (end - start) * std::max(0.0, (nearly - resin_before) / (state.resin - resin_before));
  }
  state.time = end;
  ++state.steps;

  // Had the pressure risen evenly through the step, it would now be this.
  const bool is_known = all_wet();
  // A pump has no pressure of its own in a mold that takes nothing, so that of a moment ago stands.
  const bool stands = is_known || (is_full && gates_.any_coupled());
  if (span > 0 && !stands) {
    for_each(work_.exec, work_.matrix().unknowns(),
             Blend<double>{was_plain ? -1.0 : 0.0, (was_plain ? 2 : 1) / span, w_, state.pressure});
    last_span_ = span;
  }
  if (!was_plain) front_.follow_roles();
  if (stands) {
    begin({false, end, end, last_span_}, state.pressure);
    if (is_known) measure_rates();
  } else {
    solve_pressure(loose_pressure);
  }
  const double viscosity =
      end > start && span > 0 && !is_known ? (end - start) / span : work_.process.resin.viscosity.at(end);
  date_arrivals(work_, equations_.balance(), was_plain ? w_.span() : std::span<double>(), end - start,
                viscosity);
  front_.close_step();
}

void Fill::solve_pressure(double relative_error) {
  State& state = work_.state;
  for (int turn = 0; turn == 0 || (turn < 3 && valves_.check_vents()); ++turn) {
    begin({false, state.time, state.time, last_span_}, state.pressure);
    if (equations_.is_active() || !is_plain() || state.steps == 0) front_.follow_roles();
    if (gates_.any_coupled()) gates_.respond();
    // The tolerance goes by the last flow, which was too large if the front has just met a dense fabric.
    do {
      last_power_ = power();
      front_.solve(state.pressure, equations_.sink(),
                   {.error_energy = relative_error * relative_error * last_power_,
                    .relative_residual = last_power_ > 0 ? Tolerance::any : 1e-4});
      if (gates_.any_coupled()) gates_.correct(state.pressure);
      measure_rates();
    } while (power() < last_power_ / 10);
  }
}

void Fill::measure_rates() {
  if (work_.process.has_air()) rates_.pockets = equations_.pockets.measure(equations_.balance());
  rates_.front = measure_flows(work_, equations_.balance(), equations_.pockets.view());
}

void Fill::update_air(double start) {
  const bool was_uniform = air_.is_uniform();
  air_.update(start, extent_.pores, work_.process.air_pressure + drive());
  if (!work_.process.has_air()) return;
  if (!was_uniform || !air_.is_uniform() || state().steps == 0) return measure_rates();
  equations_.pockets.measure(equations_.balance());
}

void Fill::control(int port, bool open) {
  if (open != state().valves[port].is_open) wake();
  if (!ended()) valves_.overrule(port, open);
}

void Fill::switch_valves() {
  if (ended()) return;
  const Valves::Switched switched = valves_.switch_due();
  if (!switched.any) return;
  if (!flush()) standstill_ = {};  // air that a new vent frees is not flushed
  extent_.pores += switched.pores;
  extent_.reachable_pores += switched.pores;
  front_.refit();
  update_air(state().time);
  solve_pressure(loose_pressure);
  record();
}

void Fill::record() {
  Reading& reading = history_.emplace_back(probes_.read(equations_.balance()));
  reading.filled_fraction = state().resin / extent_.pores;
  // As in the summary: the nodes' own counts hold what the total has had taken off.
  const auto vents = std::span(reading.ports).subspan(state().gates.size());
  double overflow = 0;
  for (const auto& vent : vents) overflow += vent.volume;
  for (auto& vent : vents) vent.volume *= overflow > 0 ? state().vented / overflow : 0;
  for (int g = 0; g < count(state().gates); ++g) {
    if (!state().valves[g].is_open) continue;
    reading.ports[g].pressure = gates_.pressure_of(g);
    std::optional<double>& peak = work_.state.gates[g].peak_pressure;
    peak = std::max(peak.value_or(0), reading.ports[g].pressure);
    if (work_.process.gates[g].is_coupled()) reading.ports[g].flow = state().gates[g].flow;
  }
}

double Fill::drive() const {
  double most = std::max(gates_.drive(), equations_.gravity.highest_lift());
  for (const Region& region : state().regions) {
    if (region.nodes > 0) most = std::max(most, std::abs(region.pressure - work_.process.air_pressure));
  }
  return most;
}

}  // namespace wetout
