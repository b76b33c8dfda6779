#pragma once
#include "solver/flow/state.hpp"

namespace wetout {

/// Moves the front by as many layers of nodes as its surplus or shortfall of resin asks for, with no
/// solve. It acts like a Newton step on the front's position.
class Spill {
 public:
  Spill(const Communicator& comm, Executor& exec, Network& network, State& state);
  Spill(const Spill&) = delete;
  Spill& operator=(const Spill&) = delete;

  /// The caller sets these in the band. Elsewhere `capacity` must be the node's room.
  Array<float> capacity;   ///< a dry node's room after the step; a trial node's before it
  Array<float> shortfall;  ///< what a negative w drew from a node

  /// Dry nodes that would overflow become fresh and hand their surplus on to dry neighbours. Collective.
  void advance();
  /// Shortfalls are drawn from trial nodes, and those that this empties become dry. Collective.
  void retreat();

 private:
  /// Nodes of role `from` take up what their neighbours hand on, and turn into `to` when it is too much.
  struct Direction {
    Role from, to;
    Replay layers;
  };
  void cascade(Direction& direction);
  void pass_one_layer(Role from, Role to);

  Communicator comm_;
  Executor& exec_;
  Operator& graph_;
  State& state_;
  Array<float> share_;  ///< what a node has handed on, for each unit of conductance
  RowSet givers_;
  RowSet takers_;
  Direction forward_{Role::dry, Role::fresh, {}};
  Direction backward_{Role::trial, Role::dry, {}};
};

}  // namespace wetout
