#pragma once
#include <limits>

#include "solver/parallel/host_device.hpp"

// A reduction starts from T{} and merges with +. Numbers add up; these two keep an extreme instead.
namespace wetout {

struct Largest {
  double value = -std::numeric_limits<double>::infinity();
  WETOUT_HD Largest operator+(Largest other) const { return {larger(value, other.value)}; }
};

struct Smallest {
  double value = std::numeric_limits<double>::infinity();
  WETOUT_HD Smallest operator+(Smallest other) const { return {smaller(value, other.value)}; }
};

}  // namespace wetout
