#include "postprocess/summary.hpp"

#include <nlohmann/json.hpp>

namespace wetout {
namespace {

using Json = nlohmann::ordered_json;

constexpr int summary_format = 1;

Json to_json(double value) { return value; }
Json to_json(Vec3 point) { return {point.x, point.y, point.z}; }

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? to_json(*value) : Json();
}

const char* status_name(Status status) {
  constexpr std::array names{"running", "filled", "stalled", "time-limit"};
  return names[static_cast<std::size_t>(status)];
}

}  // namespace

std::string summary_json(const Model& model, const Outcome& outcome, const RunFacts& facts) {
  Json gates = Json::object();
  for (int g = 0; g < count(model.gates); ++g) {
    gates[model.gates[g].name] = {{"volume", outcome.gate_volumes[g]},
                                  {"peak_pressure", model.gates[g].pressure}};
  }
  Json vents = Json::object();
  for (int v = 0; v < count(model.vents); ++v)
    vents[model.vents[v].name] = {{"volume", outcome.vent_volumes[v]}};
  Json sensors = Json::object();
  for (int s = 0; s < count(model.sensors); ++s) {
    sensors[model.sensors[s].name] = {{"arrival", or_null(outcome.sensor_arrivals[s])}};
  }
  Json dry_spots = Json::array();
  for (const DrySpot& spot : outcome.dry_spots) {
    dry_spots.push_back(
        {{"centre", to_json(spot.centre)}, {"volume", spot.volume}, {"pressure", spot.pressure}});
  }
  const RunFacts::Seconds& seconds = facts.seconds;
  const Json summary{
      {"format", summary_format},
      {"status", status_name(outcome.status)},
      {"fill_time", outcome.status == Status::filled ? Json(outcome.end_time) : Json()},
      {"end_time", outcome.end_time},
      {"time_to_99", or_null(outcome.time_to_99)},
      {"filled_fraction", outcome.filled_fraction},
      {"last_filled", or_null(outcome.last_filled)},
      {"dry_spots", dry_spots},
      {"closures", nullptr},
      {"resin", {{"injected", outcome.injected}, {"in_mold", outcome.in_mold}, {"vented", outcome.vented}}},
      {"gates", gates},
      {"vents", vents},
      {"sensors", sensors},
      {"mesh", {{"nodes", outcome.nodes}, {"elements", outcome.elements}}},
      {"run",
       {{"ranks", facts.ranks},
        {"threads", facts.threads},
        {"device", facts.on_gpu ? "gpu" : "cpu"},
        {"steps", outcome.steps},
        {"solves", outcome.solves},
        {"iterations", outcome.iterations}}},
      {"seconds",
       {{"read", seconds.read},
        {"partition", seconds.partition},
        {"assemble", seconds.assemble},
        {"fill", seconds.fill},
        {"write", seconds.write},
        {"total", seconds.total}}},
      {"memory", {{"host", facts.host_bytes}, {"gpu", facts.gpu_bytes}}}};
  return summary.dump(2) + "\n";
}

}  // namespace wetout
