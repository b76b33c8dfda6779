#pragma once
#include <optional>
#include <vector>

#include "solver/flow/fill.hpp"

namespace wetout {

struct DrySpot {
  Vec3 centre;
  double volume = 0;    ///< of its pores [m^3]
  double pressure = 0;  ///< of its air
};

/// The answers of a fill that has ended, the same on every rank.
struct Outcome {
  Status status = Status::running;
  double end_time = 0;
  std::optional<double> time_to_99;
  double filled_fraction = 0;
  std::optional<Vec3> last_filled;
  std::vector<DrySpot> dry_spots;                ///< where a stalled fill left off, the largest first
  double injected = 0, in_mold = 0, vented = 0;  ///< [m^3]
  std::vector<double> gate_volumes;              ///< negative for a gate that took resin back
  std::vector<double> vent_volumes;
  std::vector<std::optional<double>> sensor_arrivals;
  GlobalIndex nodes = 0, elements = 0;
  int steps = 0, solves = 0;
  std::int64_t iterations = 0;
};

/// Collective.
Outcome conclude(const Communicator& comm, Fill& fill);

}  // namespace wetout
