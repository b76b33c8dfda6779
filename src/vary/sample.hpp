#pragma once
#include <array>
#include <string>
#include <vector>

#include "mesh/index.hpp"
#include "mesh/vec3.hpp"
#include "postprocess/status_name.hpp"

namespace wetout {

/// What one fill under scatter drew, and what came of it.
struct StudySample {
  /// As a run's, or with no answer: the draws made a case that is refused, or the solver gave up.
  enum class Ending : std::uint8_t { filled, dry_spots, stalled, gelled, time_limit, invalid, failed };
  static constexpr std::array ending_names{status_name(Status::filled),
                                           status_name(Status::dry_spots),
                                           status_name(Status::stalled),
                                           status_name(Status::gelled),
                                           status_name(Status::time_limit),
                                           "invalid",
                                           "failed"};
  int number = 0;  ///< from 1
  Ending ending = Ending::failed;
  /// The keys' values, 0 where a runner is absent; then, once they are laid, the fields' mean factors.
  std::vector<double> inputs;
  std::string fault;  ///< why there is no answer

  double time = 0;  ///< when the mold was full, or else when the run ended
  double filled_fraction = 0, injected = 0, peak_pressure = 0, dry_volume = 0;
  int dry_spots = 0, closures = 0;
  Vec3 last_filled;
  std::vector<std::array<Index, 2>> dry_nodes;  ///< runs of the nominal model's: the first, and how many

  [[nodiscard]] bool has_answer() const { return ending < Ending::invalid; }
  [[nodiscard]] bool is_filled() const { return ending == Ending::filled; }
  [[nodiscard]] const char* ending_name() const { return ending_names[static_cast<std::size_t>(ending)]; }
};

}  // namespace wetout
