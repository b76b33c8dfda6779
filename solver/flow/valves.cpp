#include "solver/flow/valves.hpp"

#include <algorithm>

#include "solver/flow/archive.hpp"
#include "solver/flow/ledger.hpp"
#include "solver/parallel/group_sums.hpp"

namespace wetout {

struct PortSetting {
  enum class Mode : std::uint8_t {
    closed,  ///< its nodes are like any others
    gate,
    vent,    ///< at the pressure of the air round it
    outlet,  ///< a vent at a higher one, which holds its nodes only once resin has that
  };
  Mode mode = Mode::closed;
  double pressure = 0;  ///< a vent's, above the air's
};

namespace {

using Mode = PortSetting::Mode;

/// Of a closed runner's conductance and volume. With none, its own nodes would have no equation.
constexpr float leak = 1e-10F;

struct Node {
  std::span<Role> role;
  std::span<double> room;
  std::span<const double> pores;
  std::span<int> region;
  SetView band;

  /// Makes it an ordinary one again. Returns the resin that had passed through it.
  [[nodiscard]] WETOUT_HD double release(Index node) const {
    const bool was_gate = role[node] == Role::gate;
    const double passed = was_gate ? room[node] + pores[node] : larger(-room[node], 0.0);
    room[node] = was_gate ? 0 : larger(room[node], 0.0);
    role[node] = room[node] > 0 ? Role::dry : Role::wet;
    region[node] = 0;
    band.insert(node);
    return passed;
  }
};

/// Returns the resin that the node no longer counts.
struct SwitchNode {
  Node nodes;
  std::span<const int> ports;
  std::span<const PortSetting> settings;
  float time;
  std::span<float> arrival;

  WETOUT_HD GroupTerm<1> operator()(Index node) const {
    Role& role = nodes.role[node];
    if (ports[node] == no_port || role == Role::cut_off) return {};
    const Mode mode = settings[ports[node]].mode;
    if (role == Role::gate || role == Role::vent) {
      const bool stays = mode != Mode::closed && (mode != Mode::outlet || nodes.room[node] <= 0);
      return stays ? GroupTerm<1>{} : GroupTerm<1>{ports[node], {nodes.release(node)}};
    }
    if (mode != Mode::gate && mode != Mode::vent) return {};
    nodes.band.insert(node);
    role = mode == Mode::gate ? Role::gate : Role::vent;
    if (mode == Mode::vent) return {};
    nodes.room[node] -= nodes.pores[node];
    if (std::isnan(arrival[node])) arrival[node] = time;
    return {};
  }
};

/// Finds the nodes to let go of or to hold. Its neighbours' roles must not change meanwhile.
struct FindReversed {
  Balance balance;
  std::span<const int> ports;
  std::span<const PortSetting> settings;
  std::span<const double> pressure;
  SetView reversed;

  WETOUT_HD Index operator()(Index node) const {
    if (ports[node] == no_port) return 0;
    const PortSetting setting = settings[ports[node]];
    if (setting.mode != Mode::vent && setting.mode != Mode::outlet) return 0;
    const Role role = balance.role[node];
    const bool is_wrong = role == Role::vent ? balance.room[node] <= 0 && balance.outflow(node, pressure) > 0
                                             : is_wet(role) && pressure[node] > setting.pressure;
    if (is_wrong) reversed.insert(node);
    return is_wrong ? 1 : 0;
  }
};

struct Reverse {
  Node nodes;
  std::span<const int> ports;

  WETOUT_HD GroupTerm<1> operator()(Index node) const {
    if (nodes.role[node] == Role::vent) return {ports[node], {nodes.release(node)}};
    nodes.role[node] = Role::vent;
    nodes.band.insert(node);
    return {};
  }
};

/// A runner opens empty, and closes on what it holds. Returns the change in the pores.
struct ResizeNode {
  std::span<const RunnerParts::Pores> parts;
  bool opens;
  Node nodes;
  std::span<double> pores;

  WETOUT_HD double operator()(Index k) const {
    const auto [node, volume] = parts[k];
    const Role role = nodes.role[node];
    if (!opens && role != Role::gate && nodes.room[node] < volume * (1 - leak)) return 0;
    const double change = (opens ? volume : -volume) * (1 - double{leak});
    pores[node] += change;
    if (role != Role::gate) nodes.room[node] += change;
    if (!is_wet(role) || !opens) return change;
    nodes.role[node] = Role::dry;
    nodes.region[node] = 0;
    nodes.band.insert(node);
    return change;
  }
};

Node nodes_of(Workspace& work) {
  return {work.state.role, work.state.room, work.network.pores, work.state.region, work.state.band};
}

void add_passed(State& state, const std::vector<std::array<double, 1>>& passed) {
  for (int p = 0; p < count(passed); ++p) state.passed[p] += passed[p][0];
}

bool waits_for(const Trigger& trigger, double time, Trigger::Cause cause, int which) {
  return trigger.cause == cause && trigger.which == which && time == never;
}

}  // namespace

Valves::Valves(Workspace& work, Equations& equations) : work_(work), equations_(equations) {
  const auto known_time = [](const Trigger& trigger) {
    return trigger.cause == Trigger::Cause::time ? trigger.time : never;
  };
  for (int v = 0; v < work.process.valves(); ++v) {
    const Valve& valve = work.process.valve(v);
    // The network has all runners, and the state the gates that start open.
    work.state.valves[v] = {known_time(valve.open), known_time(valve.close),
                            v >= work.process.ports() || (valve.starts_open() && work.process.is_gate(v))};
  }
}

bool Valves::awaits(Trigger::Cause cause, int which) const {
  for (int v = 0; v < work_.process.valves(); ++v) {
    const Valve& valve = work_.process.valve(v);
    const ValveState& now = work_.state.valves[v];
    if (now.is_overruled) continue;
    if (waits_for(valve.open, now.opens, cause, which) || waits_for(valve.close, now.closes, cause, which))
      return true;
  }
  return false;
}

void Valves::fire(Trigger::Cause cause, int which) {
  for (int v = 0; v < work_.process.valves(); ++v) {
    const Valve& valve = work_.process.valve(v);
    ValveState& now = work_.state.valves[v];
    if (now.is_overruled) continue;
    if (waits_for(valve.open, now.opens, cause, which)) now.opens = work_.state.time + valve.open.time;
    if (waits_for(valve.close, now.closes, cause, which)) now.closes = work_.state.time + valve.close.time;
  }
}

void Valves::overrule(int port, bool open) {
  const double now = work_.state.time;
  ValveState& valve = work_.state.valves[port];
  // It keeps the times of its first opening and its last closing.
  const bool has_opened = valve.opens <= now && valve.opens < valve.closes;
  if (!has_opened) valve.opens = open ? now : never;
  valve.closes = open || !has_opened ? never : std::min(valve.closes, now);
  valve.is_overruled = true;
  if (!open || valve.is_open || !work_.process.is_gate(port)) return;
  // A gate's nodes count their resin anew each time that it opens, and so must its pump.
  GateState& gate = work_.state.gates[port];
  gate.due -= std::exchange(gate.given, std::nullopt).value_or(0);
}

double Valves::next_time() const {
  double next = never;
  for (const ValveState& valve : work_.state.valves) {
    if (valve.opens >= valve.closes) continue;
    if (valve.opens > work_.state.time) next = std::min(next, valve.opens);
    if (valve.closes > work_.state.time && valve.opens < never) next = std::min(next, valve.closes);
  }
  return next;
}

std::vector<PortSetting> Valves::settings() const {
  const Process& process = work_.process;
  double lowest = never;
  for (int p = count(process.gates); p < process.ports(); ++p) {
    if (work_.state.valves[p].is_open) lowest = std::min(lowest, process.port(p).pressure.at(0));
  }
  std::vector<PortSetting> all(process.ports());
  for (int p = 0; p < process.ports(); ++p) {
    const double pressure = process.port(p).pressure.at(0);
    if (!work_.state.valves[p].is_open || process.port(p).membrane) continue;
    all[p] = {process.is_gate(p)   ? Mode::gate
              : pressure == lowest ? Mode::vent
                                   : Mode::outlet,
              pressure - process.air_pressure};
  }
  return all;
}

double Valves::switch_runner(int runner, bool open) {
  const Array<RunnerParts::Pores> parts(work_.exec, work_.network.runners[runner].pores);
  return work_.comm.combine(
      reduce(work_.exec, count(parts), ResizeNode{parts, open, nodes_of(work_), work_.network.pores}));
}

void Valves::set_runners() {
  if (!work_.process.runners_switch()) return;
  std::vector<float> shares;
  for (const ValveState& valve : std::span(work_.state.valves).subspan(work_.process.ports()))
    shares.push_back(valve.is_open ? 1 : leak);
  equations_.set_runners(shares);
}

void Valves::persist(Archive& archive) {
  archive.record("last_switch", [&](Record& record) { record(last_time_); });
  if (archive.restores()) set_runners();
}

Valves::Switched Valves::switch_due() {
  State& state = work_.state;
  const int ports = work_.process.ports();
  Switched switched;
  for (int v = 0; v < count(state.valves); ++v) {
    ValveState& valve = state.valves[v];
    const bool open = valve.opens <= state.time && state.time < valve.closes;
    if (open == std::exchange(valve.is_open, open)) continue;
    switched.any = true;
    if (v >= ports) switched.pores += switch_runner(v - ports, open);
  }
  if (!switched.any) return switched;
  last_time_ = state.time;
  set_runners();
  const Array<PortSetting> now(work_.exec, settings());
  add_passed(state, sum_by_group(work_.comm, work_.exec, work_.owned(), ports,
                                 SwitchNode{nodes_of(work_), work_.ports, now, static_cast<float>(state.time),
                                            state.arrival}));
  work_.surround_gates();
  recount(work_);
  return switched;
}

bool Valves::check_vents() {
  if (work_.process.vents.empty() || !work_.process.vents_may_reverse()) return false;
  RowSet reversed(work_.exec, work_.size());
  const Array<PortSetting> now(work_.exec, settings());
  if (!work_.comm.any(
          reduce(work_.exec, work_.owned(),
                 FindReversed{equations_.balance(), work_.ports, now, work_.state.pressure, reversed}) > 0))
    return false;
  add_passed(work_.state, sum_by_group(work_.comm, work_.exec, reversed.below(work_.owned()),
                                       work_.process.ports(), Reverse{nodes_of(work_), work_.ports}));
  return true;
}

}  // namespace wetout
