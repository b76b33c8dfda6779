#include "src/bench/model/causes.hpp"

#include <utility>

namespace wetout::perf {

std::string name_of(Cause cause) {
  constexpr std::array<const char*, all_causes.size()> names{"processor",     "memory",  "GPU latency",
                                                             "host-GPU link", "network", "operating system",
                                                             "imbalance",     "I/O"};
  return names[std::to_underlying(cause)];
}

double memory_seconds(const Hardware& hardware, const TimedFill& fill) {
  // A mold that fits the caches is solved faster than the triad runs.
  return std::min(
      {hardware.memory_seconds(fill.layout, fill.solver_bytes), fill.solver_seconds, fill.parts.kernels});
}

}  // namespace wetout::perf
