#pragma once
#include "solver/flow/ledger.hpp"

namespace wetout {

/// What the last solve for the pressure says of the fill's speed.
struct Rates {
  Flows front;
  Pockets::Flows pockets;

  /// Into dry pores, times the viscosity. Where negative conductances drain about as much as they feed,
  /// nodes still fill.
  [[nodiscard]] double inflow() const {
    return std::max(front.into_front, front.into_gaining / 10) + pockets.shrinking;
  }
};

/// Chooses where steps end.
class Pace {
 public:
  Pace(const Workspace& work, const Extent& extent) : work_(work), extent_(extent) {}

  [[nodiscard]] double room_left() const;
  /// At the present rate.
  [[nodiscard]] double time_to_fill(double volume, const Rates& rates) const;
  /// The resin that a usual step brings.
  [[nodiscard]] double usual_volume() const;

  /// @param since  when the process last changed, if anything but the front does change; otherwise negative
  [[nodiscard]] double usual_duration(const Rates& rates, double since) const;

  /// Where the next step ends, at the latest at `until`.
  [[nodiscard]] double next_end(double duration, double until) const;

  /// Whether to keep a step to `end` in which something happened that it should end on, give or take that
  /// share of the time so far. If not, the next steps close in on that by halves.
  bool keeps_event(double end, double tolerance);
  /// Whether to keep one that brought this much resin.
  bool keeps_volume(double end, double volume);
  void commit(double end, bool had_event);
  void persist(Archive& archive);

 private:
  const Workspace& work_;
  const Extent& extent_;
  double bracket_ = never;  ///< by when that event will have happened
  double tolerance_ = 0;
  double cap_ = never;  ///< on the next step's end
  int refusals_ = 0;
};

}  // namespace wetout
