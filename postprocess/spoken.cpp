#include "postprocess/spoken.hpp"

#include <fmt/format.h>

#include <cmath>

namespace wetout {

std::string spoken_volume(double cubic_metres) {
  const double litres = 1e3 * cubic_metres;
  return std::abs(litres) < 1 ? fmt::format("{:.4g} mL", 1e3 * litres) : fmt::format("{:.4g} L", litres);
}

std::string spoken_point(Vec3 point) {
  const auto rounded = [](double metres) { return std::round(metres * 1e5) / 1e5 + 0.0; };
  return fmt::format("({:.12g}, {:.12g}, {:.12g}) m", rounded(point.x), rounded(point.y), rounded(point.z));
}

std::string spoken_time(double seconds) {
  if (seconds < 59.95) return fmt::format("{:.3g} s", seconds);
  if (const auto whole = std::llround(seconds); whole < 3600)
    return fmt::format("{} min {} s", whole / 60, whole % 60);
  const auto minutes = std::llround(seconds / 60);
  return fmt::format("{} h {} min", minutes / 60, minutes % 60);
}

std::string spoken_round_time(double seconds) {
  const std::string whole = spoken_time(seconds);
  return whole.substr(0, whole.find(" 0 "));
}

std::string spoken_count(std::int64_t number) {
  std::string text = std::to_string(number);
  for (int place = static_cast<int>(text.size()) - 3; place > 0; place -= 3) text.insert(place, ",");
  return text;
}

std::string spoken_chance(double chance) {
  const double percent = 100 * chance;
  if (percent < 9.95) return fmt::format("{:.2g}%", percent);
  // Nearly certain must not read as certain.
  return percent > 99 && chance < 1 ? fmt::format("{:g}%", std::floor(10 * percent) / 10)
                                    : fmt::format("{:.0f}%", percent);
}

}  // namespace wetout
