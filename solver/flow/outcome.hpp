#pragma once
#include <optional>
#include <vector>

#include "solver/flow/fields.hpp"

namespace wetout {

struct DrySpot {
  Vec3 centre;
  double volume = 0;    ///< of its pores [m^3]
  double pressure = 0;  ///< of its air
};

/// Where fronts met away from a vent, and left no air or only a speck.
struct Closure {
  Vec3 place;
  double time = 0;
};

/// The answers of a fill that has ended, the same on every rank.
struct Outcome {
  Status status = Status::running;
  double end_time = 0;
  std::optional<double> fill_time, time_to_99;
  double filled_fraction = 0;
  std::optional<Vec3> last_filled;
  std::vector<DrySpot> dry_spots;  ///< of a front at rest, or the pockets of one cut short; largest first
  std::vector<Closure> closures;   ///< the earliest first
  std::optional<Flush> flush;
  double injected = 0, in_mold = 0, vented = 0;  ///< [m^3]
  std::vector<double> gate_volumes;              ///< negative for a gate that took resin back
  std::vector<double> vent_volumes;
  std::vector<std::optional<double>> peak_pressures;  ///< of the gates that opened
  std::vector<ValveState> valves;
  double peak_force = 0;
  std::optional<std::array<double, 2>> thickness,
      fibre_fraction;  ///< least and most, where the fabric swells
  std::vector<Reading> history;
  std::vector<std::optional<double>> sensor_arrivals;
  GlobalIndex nodes = 0, elements = 0;
  int steps = 0, solves = 0;
  std::int64_t iterations = 0;
};

/// Collective.
Outcome conclude(const Communicator& comm, Fill& fill);

}  // namespace wetout
