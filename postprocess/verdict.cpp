#include "postprocess/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "postprocess/spoken.hpp"
#include "postprocess/status_name.hpp"

namespace wetout {
namespace {

/// The first few, and how many more there are.
template <class Describe>
std::string lines_for(const Json& items, std::string_view rest, Describe describe) {
  constexpr std::size_t most = 5;
  std::string text;
  for (std::size_t k = 0; k < std::min(items.size(), most); ++k)
    text += fmt::format("  {}\n", describe(items.at(k)));
  return items.size() > most ? text + fmt::format("  And {} {}.\n", items.size() - most, rest) : text;
}

std::string on_one_line(std::string name) {
  std::ranges::replace_if(name, [](unsigned char c) { return c < ' '; }, ' ');
  return fmt::format("\"{}\"", name);
}

std::string headline(const Json& summary) {
  const std::string when = spoken_time(summary.at("end_time"));
  const double percent = std::floor(1000 * summary.at("filled_fraction").get<double>() + 1e-3) / 10;
  const std::string status = summary.at("status");
  if (status == status_name(Status::filled)) {
    return fmt::format("The mold filled in {}, last at {}.\n", spoken_time(summary.at("fill_time")),
                       spoken_point(summary.at("last_filled")));
  }
  if (status == status_name(Status::time_limit))
    return fmt::format("The mold was {:.1f}% full at the time limit, {}.\n", percent, when);
  if (status == status_name(Status::interrupted))
    return fmt::format("The run was stopped with the mold {:.1f}% full, after {}.\n", percent, when);
  const char* cause = status == status_name(Status::dry_spots) ? "trapped air stopped the front"
                      : status == status_name(Status::gelled)  ? "the resin gelled"
                                                               : "the front came to rest";
  return fmt::format("The mold did not fill: {} after {}, at {:.1f}%.\n", cause, when, percent);
}

std::string flushing(const Json& summary) {
  const Json flush = summary.value("flush", Json());
  if (flush.is_null()) return "";
  return fmt::format(
      "  Flush: after {}, trapped air took up {:.1f}% of the pores, and {} of resin then flowed out past "
      "it.\n"
      "  How much of the air that clears is uncertain, so plan for it to stay.\n",
      spoken_time(flush.at("start")), 100 * flush.at("trapped").get<double>(),
      spoken_volume(flush.at("resin")));
}

std::string caveat(const Json& summary) {
  if (const Json& kelvin = summary.at("temperature"); !kelvin.is_null()) {
    return fmt::format("  The run is isothermal, at {:.4g} C: the resin's own heat is left out.\n",
                       kelvin.get<double>() - 273.15);
  }
  const bool cures = !summary.at("gel_time").is_null() || summary.value("viscosity_varies", false);
  return cures ? "  The run is isothermal: the resin's own heat is left out.\n" : "";
}

}  // namespace

std::string verdict(const Json& summary) {
  std::string text = headline(summary) + flushing(summary);
  text += lines_for(summary.at("dry_spots"), "smaller dry regions", [](const Json& spot) {
    return fmt::format("Dry: {} around {}, at {:.4g} kPa.", spoken_volume(spot.at("volume")),
                       spoken_point(spot.at("centre")), spot.at("pressure").get<double>() / 1e3);
  });
  text += lines_for(summary.at("closures"), "later closures", [](const Json& closure) {
    return fmt::format("Fronts closed away from a vent at {}, after {}.", spoken_point(closure.at("centre")),
                       spoken_time(closure.at("time")));
  });
  const double in_mold = summary.at("resin").at("in_mold");
  const double vented = summary.at("resin").at("vented");
  text += fmt::format("  Resin: {} in the mold", spoken_volume(in_mold));
  text +=
      vented > 1e-6 * in_mold ? fmt::format(", and {} lost through vents.\n", spoken_volume(vented)) : ".\n";
  Json pumps = Json::array();
  for (const auto& [name, gate] : summary.at("gates").items()) {
    if (gate.value("pumped", false) && !gate.at("peak_pressure").is_null())
      pumps.push_back({name, gate.at("peak_pressure")});
  }
  text += lines_for(pumps, "more pumps", [](const Json& pump) {
    return fmt::format("Gate {}: up to {:.0f} kPa.", on_one_line(pump[0]), pump[1].get<double>() / 1e3);
  });
  Json sensors = Json::array();
  for (const auto& [name, sensor] : summary.at("sensors").items())
    sensors.push_back({name, sensor.at("arrival")});
  text += lines_for(sensors, "more sensors", [](const Json& sensor) {
    return fmt::format("Sensor {}: {}.", on_one_line(sensor[0]),
                       sensor[1].is_null() ? "dry" : "wet after " + spoken_time(sensor[1]));
  });
  if (const Json& range = summary.at("thickness"); !range.is_null()) {
    text += fmt::format("  Thickness: {:.3g} to {:.3g} mm after {}.\n", 1e3 * range.at("min").get<double>(),
                        1e3 * range.at("max").get<double>(), spoken_time(summary.at("end_time")));
  }
  return text + caveat(summary);
}

}  // namespace wetout
