#pragma once
#include <optional>

#include "solver/flow/network.hpp"

namespace wetout {

class Archive;

/// Checkpoints store these numbers.
enum class Role : std::uint8_t {
  dry,      ///< not yet full; the front is among these
  gate,     ///< held at its pressure, and full
  vent,     ///< held at its pressure; what overfills it has left the mold
  cut_off,  ///< no resin can get here
  bubble,   ///< holds trapped air that stays in its place, while resin flows through
  wet,      ///< full, and an unknown of the pressure solve
  trial,    ///< wetted in the step under way, which may yet take that back
};
WETOUT_HD bool is_wet(Role role) { return role >= Role::wet; }
WETOUT_HD bool holds_air(Role role) { return role == Role::dry || role == Role::bubble; }

enum class Status : std::uint8_t { running, filled, dry_spots, stalled, gelled, time_limit, interrupted };

/// Dry nodes whose air has one pressure.
struct Region {
  enum class Kind : std::uint8_t {
    vented,  ///< all that are joined to one open vent, and to none of lower pressure
    empty,   ///< cut off from the vents, with no air to speak of
    pocket,
  };
  Kind kind = Kind::vented;
  double pressure = 0;  ///< absolute
  double gas = 0;       ///< a pocket's pressure times its volume [J]
  double volume = 0, pores = 0, nodes = 0;
  bool pinned = false;  ///< its nodes are bubbles
};

struct ValveState {
  double opens = never, closes = never;  ///< as far as is known yet
  bool is_open = false;
  bool is_overruled = false;  ///< the caller has switched it, and its triggers no longer count
};

struct GateState {
  double potential = 0;  ///< the pressure above the air's that it would have at the mold's lowest point
  double flow = 0;       ///< of one behind a pump or hose [m^3/s]
  double due = 0;        ///< the resin that its flow rate asks for so far
  /// What it should have given by now, once it has opened. A step makes good what the last one misplaced.
  std::optional<double> given;
  std::optional<double> peak_pressure;  ///< absolute, of the readings while it was open
};

/// All that changes in a fill. Arrays have the owned nodes and then the network's ghosts.
struct State {
  double time = 0;
  Status status = Status::running;
  int steps = 0;
  int solves = 0;
  std::int64_t iterations = 0;
  double resin = 0;  ///< in the mold [m^3]
  double vented = 0;
  double misplaced = 0;  ///< the resin that wet nodes lack or have too much, which the next step mends
  std::optional<double> time_to_99, fill_time;
  /// The furthest that any node has been from its true fill at a step's end, in its own pore volumes.
  double worst_misfill = 0;

  std::vector<ValveState> valves;
  std::vector<GateState> gates;
  std::vector<double> passed;  ///< the resin through each port, at nodes that no longer count it
  std::vector<std::optional<double>> sensor_times;  ///< of those that open or close something
  std::vector<Region> regions;

  Array<Role> role;
  /// The pore volume still empty [m^3]. It is signed: a later step mends what a loose solve misplaced.
  /// At a gate it counts the resin given, and below zero at a vent the resin lost.
  Array<double> room;
  Array<double> pressure;  ///< above the air's at the start [Pa]
  Array<double> total_w;   ///< the integral of pressure over viscosity since the start [-]
  Array<float> arrival;    ///< when the front first passed [s]; NaN until then
  Array<int> region;       ///< of the nodes that held air as the step began
  RowSet wet;              ///< with the bubbles
  /// The gates and every node near the front: all that a step must look at one by one.
  RowSet band;
};

/// What every part of a fill works on.
struct Workspace {
  Communicator comm;
  Executor& exec;
  const Model& model;
  const Process& process;
  Network network;
  Array<int> ports;  ///< the nodes' labels, the ghosts' too
  State state;

  /// The mold as the first gates open. Collective.
  Workspace(const Communicator& on, Executor& with, const Model& of, Network assembled);

  [[nodiscard]] Operator& matrix() { return network.conductance; }
  [[nodiscard]] Index owned() const { return network.conductance.owned; }
  [[nodiscard]] Index size() const { return network.conductance.size(); }
  [[nodiscard]] Rows band() const { return state.band.below(owned()); }

  /// Of the owned nodes.
  [[nodiscard]] RowSet nodes_in(Role role);
  /// Brings the ghosts' roles up to date, and puts the gates and all that they feed in the band. Collective.
  void surround_gates();
};

/// What a fill can reach, over all ranks.
struct Extent {
  double pores = 0;            ///< of the whole mold [m^3]
  double gate_pores = 0;       ///< of the gates' own nodes
  double reachable_pores = 0;  ///< of the dry nodes that resin can get to without passing a vent
  double cut_off_pores = 0;
  GlobalIndex reachable = 0;  ///< how many nodes the reachable pores are in

  WETOUT_HD Extent operator+(const Extent& other) const {
    return {pores + other.pores, gate_pores + other.gate_pores, reachable_pores + other.reachable_pores,
            cut_off_pores + other.cut_off_pores, reachable + other.reachable};
  }
};

/// Before the first step. Collective.
Extent measure_extent(Workspace& work);

}  // namespace wetout
