#pragma once
#include <cstdint>
#include <string>

#include "mesh/input_error.hpp"

namespace wetout {

/// Refuses a file that a later release wrote.
inline void check_format(const std::string& place, std::int64_t format, std::int64_t newest) {
  if (format <= newest) return;
  throw InputError(place, "this is format " + std::to_string(format) + ", and this wetout reads format " +
                              std::to_string(newest) + ". Use a newer one.");
}

}  // namespace wetout
