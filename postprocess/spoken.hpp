#pragma once
#include <cstdint>
#include <string>

#include "mesh/vec3.hpp"

namespace wetout {

/// As people say it: "41 min 40 s".
std::string spoken_time(double seconds);
/// Without a part that is zero: "5 min".
std::string spoken_round_time(double seconds);
std::string spoken_volume(double cubic_metres);
std::string spoken_point(Vec3 point);
/// With commas between the thousands.
std::string spoken_count(std::int64_t number);
/// Such as "12%" or "0.35%".
std::string spoken_chance(double chance);

}  // namespace wetout
