#pragma once
#include <vector>

#include "solver/flow/air.hpp"
#include "solver/flow/gates.hpp"
#include "solver/flow/pace.hpp"
#include "solver/flow/probes.hpp"
#include "solver/flow/valves.hpp"

namespace wetout {

/// Resin that flows on past trapped air, and out, once that air has stopped shrinking. The standstill that
/// it starts from is well defined; how much air it then clears follows the mesh and the steps.
struct Flush {
  double start = 0;
  double trapped = 0;  ///< at the start, of the pores
  double resin = 0;    ///< that has left since [m^3]
};

/// The filling of one mold, a step at a time. A step may be of any length, so a fill takes about as
/// many steps on a million nodes as on a thousand. The constructor and `step` are collective.
class Fill {
 public:
  /// The executor and the model must outlive it.
  Fill(const Communicator& comm, Executor& exec, const Model& model, Network network);
  Fill(const Fill&) = delete;
  Fill& operator=(const Fill&) = delete;

  /// Takes a step, which ends at the time `until` if it would otherwise pass it. Throws NoConvergence if
  /// a solve fails, or the fill shows no sign of ending.
  void step(double until = never);
  [[nodiscard]] bool ended() const { return state().status != Status::running; }

  /// Between steps, stores the fill; or makes a new one into the one that was stored.
  void persist(Archive& archive);
  /// Ends the fill where it stands.
  void interrupt() { work_.state.status = Status::interrupted; }

  // For a caller that controls the process between steps. All ranks must make the same calls.

  /// Opens or closes a controlled port, at the next `switch_valves` or step. A fill at rest goes on.
  void control(int port, bool open);
  /// Switches those whose time has come, all at once.
  void switch_valves();
  /// Keeps a controlled fill from ending at rest before that time. One at rest goes on.
  void keep_going(double until);
  /// Makes a step end as near to the front's passing that sensor as if a valve waited for it.
  void watch(std::optional<int> sensor) { watched_sensor_ = sensor; }
  [[nodiscard]] bool has_passed(int sensor) const { return wet_sensors_[sensor]; }

  /// From 0 to 1 and never falling; it grows about evenly with the steps.
  [[nodiscard]] double progress() const { return progress_; }

  [[nodiscard]] Workspace& workspace() { return work_; }
  [[nodiscard]] const Model& model() const { return work_.model; }
  [[nodiscard]] const Network& network() const { return work_.network; }
  [[nodiscard]] const State& state() const { return work_.state; }
  [[nodiscard]] const Extent& extent() const { return extent_; }
  [[nodiscard]] const Air& air() const { return air_; }
  [[nodiscard]] const Bag& bag() const { return equations_.bag; }
  /// At the start, after each step, and again where valves have switched.
  [[nodiscard]] const std::vector<Reading>& history() const { return history_; }
  /// If there has been one that could matter.
  [[nodiscard]] std::optional<Flush> flush() const;

 private:
  /// What a step that is not yet committed would bring about.
  struct Outlook {
    std::vector<std::pair<Trigger::Cause, int>> causes;
    std::vector<int> sensors;  ///< that it wets
    bool is_full = false;
    double volume = 0;  ///< of the nodes that it wets
  };

  /// Whether `w` is exact in time, and the front alone changes.
  [[nodiscard]] bool is_plain() const { return is_steady_ && air_.is_uniform(); }
  [[nodiscard]] bool all_wet() const { return is_plain() && front_.unknowns() == extent_.reachable; }
  /// The largest difference of pressure that moves resin.
  [[nodiscard]] double drive() const;
  /// The part of `p' K p` that drives the front, which is the scale of a solve's error.
  [[nodiscard]] double power() const;

  double choose_end(double until);
  void begin(const Phase& phase, std::span<double> x);
  void settle(double end);
  Outlook look_ahead();
  bool keeps(const Outlook& outlook, double end);
  /// Returns whether the mold is full by `until`.
  bool end_as_mold_fills(double& end, double until);
  void advance(double end, bool is_full);
  void solve_pressure(double relative_error);
  void measure_rates();
  void update_air(double start);
  void record();
  /// Derives what a checkpoint does not hold.
  void catch_up();
  void check_headway(bool was_cut_short);
  void wake();
  void note_standstill();
  [[nodiscard]] bool at_rest();
  void declare_full(bool but_for_cut_off);
  void judge();

  Workspace work_;
  Extent extent_;
  bool is_steady_;
  Equations equations_;
  Air air_;
  Valves valves_;
  Front front_;
  Gates gates_;
  Probes probes_;
  Pace pace_;
  Array<double> w_;  ///< the step's integral of pressure over viscosity
  Rates rates_;
  std::vector<Reading> history_;
  std::vector<bool> wet_sensors_;
  std::optional<int> watched_sensor_;
  double kept_until_ = 0;
  double last_span_ = 1;
  double highest_drive_ = 0;   ///< so far; a pump that has stopped leaves next to none to measure a rate by
  double last_power_ = 0;      ///< the last that a solve went by, for when no front is left
  double swelling_ = 0;        ///< how fast the last step changed the pores, either way [m^3/s]
  double vented_unswept_ = 0;  ///< the resin vented when more than pockets last kept the run going
  struct {
    double time = 0, resin = 0;
    int steps = 0;
  } last_change_;  ///< when the resin in the mold last changed by much
  struct {
    int reading = 0;  ///< 0 if there has been none
    double volume = 0, gas = 0;
  } standstill_;  ///< of the pockets, from which a flush starts
  double progress_ = 0;
  std::int64_t free_steps_ = 0;  ///< that ended where the fill chose
};

}  // namespace wetout
