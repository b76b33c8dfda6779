#include "solver/flow/fill.hpp"

#include <algorithm>
#include <cmath>

#include "solver/flow/arrival.hpp"
#include "solver/linear/regions.hpp"
#include "solver/parallel/kernels.hpp"

namespace wetout {
namespace {

// Relative errors in the energy norm. Only the last step's solves decide the fill time.
constexpr double loose_w = 1e-2;
constexpr double loose_pressure = 3e-2;
constexpr double tight = 1e-6;

/// The front is at rest when vents leave it less than this share of both the resin and the pressure.
constexpr double trickle = 1e-6;

/// `to = keep * to + factor * from`.
struct Blend {
  double keep, factor;
  std::span<const double> from;
  std::span<double> to;

  WETOUT_HD void operator()(Index node) const { to[node] = keep * to[node] + factor * from[node]; }
};

struct DrawNode {
  std::span<const Role> role;
  std::span<const double> pressure, room, pores;
  double air_pressure;
  std::span<float> drawn_pressure, drawn_fill;

  WETOUT_HD void operator()(Index node) const {
    const bool full = is_wet(role[node]) || role[node] == Role::gate;
    drawn_pressure[node] = static_cast<float>(air_pressure + pressure[node]);
    drawn_fill[node] = full ? 1 : static_cast<float>(larger(0.0, smaller(1.0, 1 - room[node] / pores[node])));
  }
};

struct KeyIfDry {
  std::span<const Role> role;
  std::span<const double> room;
  GlobalIndex first;
  SetView members;
  std::span<GlobalIndex> keys;

  WETOUT_HD void operator()(Index node) const {
    keys[node] = first + node;
    if (!is_wet(role[node]) && role[node] != Role::gate && room[node] > 0) members.insert(node);
  }
};

}  // namespace

Fill::Fill(const Communicator& comm, Executor& exec, const Model& model, Network network)
    : comm_(comm),
      exec_(exec),
      model_(model),
      network_(std::move(network)),
      state_(initial_state(comm, exec, model, network_)),
      extent_(measure_extent(comm, exec, network_, state_)),
      front_(comm, exec, network_, state_, model.solver),
      w_(exec, network_.conductance.size()),
      flows_(measure_flows(comm, exec, network_, state_)) {
  state_.resin = extent_.gate_pores;
  for (const Port& gate : model.gates)
    highest_pressure_ = std::max(highest_pressure_, gate.pressure - model.air_pressure);
}

void Fill::step(double until) {
  until = std::min(until, model_.run.end_time);
  const double viscosity = model_.viscosity;
  double end = std::min(until, state_.time + usual_duration());
  const double span = (end - state_.time) / viscosity;

  // Predict w from the last pressure, find the front, and solve for the pressure behind it.
  for_each(exec_, count(w_), Blend{0, span, state_.pressure, w_});
  front_.settle(w_, std::pow(loose_w * span, 2) * power(), span * inflow());
  // Had the pressure risen evenly through the step, it would now be this.
  if (span > 0) for_each(exec_, network_.conductance.unknowns(), Blend{-1, 2 / span, w_, state_.pressure});
  solve_pressure(all_wet() ? tight : loose_pressure);

  // A step that wets the last node is moved to end just as the mold is full.
  bool full = false;
  if (all_wet()) {
    front_.solve(w_, state_.room, {.error_energy = std::pow(tight * end / viscosity, 2) * last_power_});
    const double when =
        end + viscosity * remaining_until_full(comm_, exec_, model_, network_, state_, w_, span);
    full = when <= until;
    for_each(exec_, count(w_), Blend{1, (std::min(when, until) - end) / viscosity, state_.pressure, w_});
    end = std::min(when, until);
  }
  advance(end);
  judge(full);
}

void Fill::solve_pressure(double relative_error) {
  // The tolerance goes by the last flow, which was too large if the front has just met a dense fabric.
  do {
    last_power_ = power();
    front_.solve(state_.pressure, {}, {.error_energy = relative_error * relative_error * last_power_});
    flows_ = measure_flows(comm_, exec_, network_, state_);
  } while (power() < last_power_ / 10);
}

double Fill::room_left() const {
  return std::max(0.0, extent_.gate_pores + extent_.reachable_pores - state_.resin);
}

// Where negative conductances drain about as much as they feed, nodes still fill.
double Fill::inflow() const { return std::max(flows_.into_front, flows_.into_gaining / 10); }

double Fill::time_to_fill(double volume) const {
  return inflow() > 0 ? volume * model_.viscosity / inflow() : 0;
}

double Fill::usual_duration() const {
  const int steps = model_.run.steps;
  const double usual = (extent_.gate_pores + extent_.reachable_pores) / steps;
  // The first steps double and the last ones halve; and none takes long, as in a dense patch it would.
  const double volume =
      std::min({usual, std::max(state_.resin, extent_.gate_pores), std::max(room_left() / 2, usual / 16)});
  const double longest = 2 * (state_.time + time_to_fill(std::max(room_left(), volume))) / steps;
  // Even a front that is a million times faster than it has been must move the clock.
  return std::max(std::min(time_to_fill(volume), longest), 1e-14 * state_.time);
}

double Fill::power() const {
  if (inflow() <= 0) return last_power_;
  // Vents on the way take their share of the pressure as they do of the resin.
  const double share = inflow() / (inflow() + std::max(0.0, flows_.into_vents));
  return highest_pressure_ * inflow() * std::max(share, trickle);
}

bool Fill::at_rest() const {
  return flows_.into_gaining <=
         trickle * std::min(std::max(0.0, flows_.into_vents), highest_pressure_ * flows_.front_conductance);
}

void Fill::advance(double end) {
  const double duration = end - state_.time;
  const double resin_before = state_.resin;
  record_arrivals(exec_, network_, state_, w_, duration, model_.viscosity);
  commit(comm_, exec_, network_, state_, w_);
  front_.close_step();

  const double nearly = 0.99 * extent_.pores;
  if (!state_.time_to_99 && state_.resin >= nearly) {
    state_.time_to_99 =
        state_.time + duration * std::max(0.0, (nearly - resin_before) / (state_.resin - resin_before));
  }
  state_.time = end;
  ++state_.steps;
}

void Fill::judge(bool full) {
  if (full) extent_.pores -= fill_vents(comm_, exec_, network_, state_);
  if (full || (!all_wet() && at_rest())) {
    const double dry = full ? extent_.cut_off_pores : extent_.pores - state_.resin;
    state_.status = dry <= model_.run.dry_spot_tolerance * extent_.pores ? Status::filled : Status::stalled;
  } else if (state_.time >= model_.run.end_time) {
    state_.status = Status::time_limit;
  }
  if (state_.status == Status::filled && !state_.time_to_99) state_.time_to_99 = state_.time;

  const double by_volume = state_.resin / (state_.resin + room_left());
  const double by_time = state_.time / (state_.time + time_to_fill(room_left()));
  const double by_limit = state_.time / model_.run.end_time;
  progress_ = ended() ? 1 : std::max({progress_, (by_volume + by_time) / 2, by_limit});
}

Frame Fill::frame() const {
  const Index owned = network_.conductance.owned;
  Array<float> pressure(exec_, owned);
  Array<float> fill(exec_, owned);
  for_each(exec_, owned,
           DrawNode{state_.role, state_.pressure, state_.room, network_.pores, model_.air_pressure, pressure,
                    fill});
  return {pressure.download(), fill.download()};
}

std::vector<float> Fill::arrival_times() const {
  std::vector<float> times = state_.arrival.download();
  // The last step may move the end to before the step's own start.
  for (float& time : times) time = time > state_.time ? static_cast<float>(state_.time) : time;
  return times;
}

std::vector<GlobalIndex> Fill::dry_regions() {
  Operator& graph = network_.conductance;
  RowSet members(exec_, graph.size());
  Array<GlobalIndex> keys(exec_, graph.size());
  for_each(exec_, graph.owned,
           KeyIfDry{state_.role, state_.room, IndexMap(comm_, graph.owned).first(), members, keys});
  graph.halo.forward(members);
  graph.halo.forward(keys);
  label_regions(comm_, exec_, graph, members, keys);
  return keys.download(0, graph.owned);
}

}  // namespace wetout
