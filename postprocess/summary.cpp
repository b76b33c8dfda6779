#include "postprocess/summary.hpp"

#include <utility>

#include "postprocess/account_json.hpp"
#include "postprocess/status_name.hpp"

namespace wetout {

Json summarize(const Model& model, const Outcome& outcome, const RunFacts& facts) {
  const Process& process = model.process;
  const auto with_times = [&](int valve, Json entry) {
    const ValveState& state = outcome.valves[valve];
    const bool has_opened = state.opens <= outcome.end_time && state.opens < state.closes;
    entry["opened"] = has_opened ? Json(state.opens) : Json();
    entry["closed"] = has_opened && state.closes <= outcome.end_time ? Json(state.closes) : Json();
    return entry;
  };
  Json gates = Json::object();
  for (int g = 0; g < count(process.gates); ++g) {
    gates[process.gates[g].name] = with_times(g, {{"volume", outcome.gate_volumes[g]},
                                                  {"peak_pressure", or_null(outcome.peak_pressures[g])},
                                                  {"pumped", process.gates[g].flow_rate.has_value()}});
  }
  Json vents = Json::object();
  for (int v = 0; v < count(process.vents); ++v) {
    vents[process.vents[v].name] =
        with_times(count(process.gates) + v, {{"volume", outcome.vent_volumes[v]}});
  }
  Json runners = Json::object();
  for (int r = 0; r < count(process.runners); ++r)
    runners[process.runners[r].name] = with_times(process.ports() + r, Json::object());
  Json closures = Json::array();
  for (const Closure& closure : outcome.closures)
    closures.push_back({{"centre", closure.place}, {"time", closure.time}});
  const auto range = [](const std::optional<std::array<double, 2>>& values) {
    return values ? Json{{"min", (*values)[0]}, {"max", (*values)[1]}} : Json();
  };
  const Resin& resin = process.resin;
  Json sensors = Json::object();
  for (int s = 0; s < count(model.sensors); ++s) {
    sensors[model.sensors[s].name] = {{"arrival", or_null(outcome.sensor_arrivals[s])}};
  }
  Json dry_spots = Json::array();
  for (const DrySpot& spot : outcome.dry_spots) {
    dry_spots.push_back({{"centre", spot.centre}, {"volume", spot.volume}, {"pressure", spot.pressure}});
  }
  Json flush;
  if (const std::optional<Flush>& from = outcome.flush)
    flush = {{"start", from->start}, {"trapped", from->trapped}, {"resin", from->resin}};
  const RunFacts::Seconds& seconds = facts.seconds;
  return {
      {"format", summary_format},
      {"status", status_name(outcome.status)},
      {"fill_time", or_null(outcome.fill_time)},
      {"end_time", outcome.end_time},
      {"time_to_99", or_null(outcome.time_to_99)},
      {"filled_fraction", outcome.filled_fraction},
      {"last_filled", or_null(outcome.last_filled)},
      {"dry_spots", dry_spots},
      {"closures", closures},
      {"flush", flush},
      {"resin", {{"injected", outcome.injected}, {"in_mold", outcome.in_mold}, {"vented", outcome.vented}}},
      {"gates", gates},
      {"vents", vents},
      {"runners", runners},
      {"sensors", sensors},
      {"peak_force", outcome.peak_force},
      {"force_direction", process.opening},
      {"thickness", range(outcome.thickness)},
      {"fibre_fraction", range(outcome.fibre_fraction)},
      {"isothermal", true},
      {"temperature", or_null(process.temperature)},
      {"viscosity", resin.viscosity.at(0)},
      {"viscosity_varies", !resin.viscosity.is_constant()},
      {"gel_time", resin.gel_time < never ? Json(resin.gel_time) : Json()},
      {"mesh", {{"nodes", outcome.nodes}, {"elements", outcome.elements}}},
      {"run",
       {{"ranks", facts.plan.workers().size()},
        {"threads", facts.plan.ranks.front().threads},
        {"device", facts.plan.kind()},
        {"plan", facts.plan.text()},
        {"halo", halo_route_names[std::to_underlying(facts.plan.halo)]},
        {"resumed_at", or_null(facts.resumed_at)},
        {"steps", outcome.steps},
        {"solves", outcome.solves},
        {"iterations", outcome.iterations}}},
      {"seconds",
       {{"read", seconds.read},
        {"partition", seconds.partition},
        {"assemble", seconds.assemble},
        {"fill", seconds.fill},
        {"write", seconds.write},
        {"report", seconds.report},
        {"total", seconds.total}}},
      {"account", {{"imbalance", facts.imbalance}, {"ranks", facts.spending}}},
      {"memory", {{"host", facts.host_bytes}, {"gpu", facts.gpu_bytes}}}};
}

}  // namespace wetout
