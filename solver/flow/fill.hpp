#pragma once
#include <limits>
#include <vector>

#include "solver/flow/front.hpp"
#include "solver/flow/ledger.hpp"

namespace wetout {

/// What is drawn of one moment, for the owned nodes.
struct Frame {
  std::vector<float> pressure;  ///< absolute [Pa]
  std::vector<float> fill;      ///< from 0 to 1
};

/// The filling of one mold, a step at a time. A step may be of any length, so a fill takes about as
/// many steps on a million nodes as on a thousand. The constructor and `step` are collective.
class Fill {
 public:
  /// The executor and the model must outlive it.
  Fill(const Communicator& comm, Executor& exec, const Model& model, Network network);
  Fill(const Fill&) = delete;
  Fill& operator=(const Fill&) = delete;

  /// Takes a step, which ends at the time `until` if it would otherwise pass it.
  void step(double until = std::numeric_limits<double>::infinity());
  [[nodiscard]] bool ended() const { return state_.status != Status::running; }

  /// From 0 to 1 and never falling; it grows about evenly with the steps.
  [[nodiscard]] double progress() const { return progress_; }
  [[nodiscard]] Frame frame() const;
  /// When the front passed each owned node [s]; NaN where it has not.
  [[nodiscard]] std::vector<float> arrival_times() const;

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const Network& network() const { return network_; }
  [[nodiscard]] const State& state() const { return state_; }
  [[nodiscard]] const Extent& extent() const { return extent_; }

  /// For each owned node, the label of the dry region that it is in, or `no_region`. Collective.
  [[nodiscard]] std::vector<GlobalIndex> dry_regions();

 private:
  [[nodiscard]] bool all_wet() const { return front_.wet_nodes() == extent_.reachable; }
  [[nodiscard]] bool at_rest() const;
  /// Into the front, times the viscosity.
  [[nodiscard]] double inflow() const;
  /// The part of `p' K p` that drives the front, which is the scale of a solve's error.
  [[nodiscard]] double power() const;
  [[nodiscard]] double room_left() const;
  /// At the present rate.
  [[nodiscard]] double time_to_fill(double volume) const;
  [[nodiscard]] double usual_duration() const;
  void solve_pressure(double relative_error);
  void advance(double end);
  void judge(bool full);

  Communicator comm_;
  Executor& exec_;
  const Model& model_;
  Network network_;
  State state_;
  Extent extent_;
  Front front_;
  Array<double> w_;  ///< the step's integral of pressure over viscosity
  Flows flows_;
  double highest_pressure_ = 0;  ///< of the gates, above the air's
  double last_power_ = 0;        ///< the last that a solve went by, for when no front is left
  double progress_ = 0;
};

}  // namespace wetout
