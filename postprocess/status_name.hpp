#pragma once
#include <array>
#include <utility>

#include "solver/flow/state.hpp"

namespace wetout {

/// As the results store it.
constexpr const char* status_name(Status status) {
  constexpr std::array names{"running", "filled",     "dry-spots",  "stalled",
                             "gelled",  "time-limit", "interrupted"};
  return names[std::to_underlying(status)];
}

}  // namespace wetout
