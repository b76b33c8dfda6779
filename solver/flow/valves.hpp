#pragma once
#include "solver/flow/equations.hpp"

namespace wetout {

struct PortSetting;

/// Opens and closes gates, vents and runners, and keeps the state's times for that. Calls that change
/// anything are collective.
class Valves {
 public:
  /// Opens what starts open.
  Valves(Workspace& work, Equations& equations);

  /// Whether anything still waits for this.
  [[nodiscard]] bool awaits(Trigger::Cause cause, int which) const;
  /// Sets the times of what waited for it.
  void fire(Trigger::Cause cause, int which);
  /// Makes a port due to open or close now, and drops the rest of its schedule.
  void overrule(int port, bool open);
  /// The first time after the present one at which a valve is known to switch.
  [[nodiscard]] double next_time() const;
  [[nodiscard]] double last_time() const { return last_time_; }

  struct Switched {
    bool any = false;
    double pores = 0;  ///< that runners brought or took
  };
  /// Switches those whose time has come.
  Switched switch_due();

  /// Lets go of a vent's nodes where resin would come in through it, and holds them where resin has more
  /// pressure than it. Returns whether it changed any.
  bool check_vents();

  /// After the state's valves.
  void persist(Archive& archive);

 private:
  [[nodiscard]] std::vector<PortSetting> settings() const;
  double switch_runner(int runner, bool open);
  void set_runners();

  Workspace& work_;
  Equations& equations_;
  double last_time_ = 0;
};

}  // namespace wetout
