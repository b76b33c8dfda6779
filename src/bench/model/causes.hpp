#pragma once
#include <array>
#include <cstdint>
#include <numeric>
#include <utility>

#include "src/bench/model/hardware.hpp"

namespace wetout::perf {

enum class Cause : std::uint8_t { processor, memory, launches, link, network, system, imbalance, files };

inline constexpr std::array all_causes{Cause::processor, Cause::memory, Cause::launches,  Cause::link,
                                       Cause::network,   Cause::system, Cause::imbalance, Cause::files};

std::string name_of(Cause cause);

/// Seconds, by what they were spent on.
class Causes {
 public:
  double& operator[](Cause cause) { return seconds_[std::to_underlying(cause)]; }
  double operator[](Cause cause) const { return seconds_[std::to_underlying(cause)]; }
  [[nodiscard]] double total() const { return std::accumulate(seconds_.begin(), seconds_.end(), 0.0); }
  [[nodiscard]] Cause largest() const {
    return static_cast<Cause>(std::ranges::max_element(seconds_) - seconds_.begin());
  }

 private:
  std::array<double, all_causes.size()> seconds_{};
};

/// The part of a measured fill's kernels that the solver's bytes need at the triad's bandwidth.
double memory_seconds(const Hardware& hardware, const TimedFill& fill);

}  // namespace wetout::perf
