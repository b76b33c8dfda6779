#include "postprocess/sensors_csv.hpp"

#include <fmt/format.h>

#include "postprocess/csv_cell.hpp"

namespace wetout {
namespace {

/// It starts with our own word, so a spreadsheet never takes a name for a formula.
std::string heading(std::string_view kind, std::string_view name, std::string_view quantity) {
  return ',' + text_cell(fmt::format("{} {} {}", kind, name, quantity));
}

}  // namespace

std::string sensors_csv(const Model& model, const Outcome& outcome) {
  const Process& process = model.process;
  std::string text = "time [s],filled fraction,force [N]";
  for (const Sensor& sensor : model.sensors) text += heading("sensor", sensor.name, "pressure [Pa]");
  for (int p = 0; p < process.ports(); ++p) {
    for (const char* quantity : {"pressure [Pa]", "flow [m3/s]", "volume [m3]"}) {
      text += heading(process.is_gate(p) ? "gate" : "vent", process.port(p).name, quantity);
    }
  }
  for (const Reading& reading : outcome.history) {
    text += fmt::format("\n{:.9g},{:.6g},{:.6g}", reading.time, reading.filled_fraction, reading.force);
    for (const double pressure : reading.sensors) text += fmt::format(",{:.6g}", pressure);
    for (const auto& [pressure, flow, volume] : reading.ports)
      text += fmt::format(",{:.6g},{:.6g},{:.6g}", pressure, flow, volume);
  }
  return text + "\n";
}

}  // namespace wetout
