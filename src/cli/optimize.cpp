#include "src/cli/optimize.hpp"

#include <utility>

#include <fmt/format.h>
#include <omp.h>

#include "postprocess/json.hpp"
#include "postprocess/report/encoding.hpp"
#include "postprocess/result_folder.hpp"
#include "postprocess/result_name.hpp"
#include "postprocess/spoken.hpp"
#include "postprocess/status_name.hpp"
#include "postprocess/study/gate_map.hpp"
#include "src/cli/answer.hpp"
#include "src/optimize/new_case.hpp"
#include "src/optimize/optimum.hpp"

namespace wetout {
namespace {

using namespace optimize;

constexpr double usual_radius = 0.005;

double choose_radius(const OptimizeArguments& arguments, const Case& input, double size) {
  if (arguments.radius.empty()) {
    if (const double own = input.ports.front().on.radius; own > 0) return own;
    double radius = usual_radius;
    while (radius > size / 40) radius /= 2;
    return radius;
  }
  try {
    const std::vector<double> values = parse_measured(arguments.radius, quantities::length).values;
    if (values.size() != 1 || !(values.front() > 0 && values.front() < size / 4))
      throw std::invalid_argument("give one length, well under the mold's size, such as \"4 mm\".");
    check_range(values.front(), quantities::length);
    return values.front();
  } catch (const std::invalid_argument& error) {
    throw InputError("--radius", error.what());
  }
}

/// When the integral of pressure over viscosity gets that high, if ever.
double time_for(double effort, const Curve& pressure, const Resin& resin) {
  double early = 1e-9;
  double late = 1e15;
  if (integral_of_ratio(pressure, resin.viscosity, 0, late) < effort) return never;
  while (late > (1 + 1e-7) * early) {
    const double middle = std::sqrt(early * late);
    (integral_of_ratio(pressure, resin.viscosity, 0, middle) < effort ? early : late) = middle;
  }
  return late;
}

/// How the map and its table show a forecast.
struct Measure {
  std::string name, column;
  std::function<double(const Ranking::Forecast&)> value;
  std::function<std::string(double)> in_words;
};

Measure choose_measure(const Case& input, const Request& request, const Optimum& optimum) {
  const Process& process = input.process;
  const Port& gate = process.gates.front();
  if (request.objective == Objective::air) {
    return {
        "share of the pores that the front closes on away from a vent", "trapped_share",
        [](const Ranking::Forecast& forecast) { return forecast.effort < never ? forecast.trapped : never; },
        [](double share) { return fmt::format("{:.2g}%", 100 * share); }};
  }
  if (ranks_as_pumps(input, request)) {
    double flow = 0;
    for (const Port& pump : process.gates) flow += pump.flow_rate.value_or(0).highest();
    const double span = process.resin.span(0, optimum.pores / flow);
    return {"mean driving pressure", "mean_pressure_Pa",
            [span](const Ranking::Forecast& forecast) { return forecast.effort / span; },
            [](double pressure) { return fmt::format("{:.0f} kPa", pressure / 1e3); }};
  }
  const Curve drive = gate.pressure.raised(-vent_pressure(process));
  return {"fill time", "fill_time_s",
          [&process, drive](const Ranking::Forecast& forecast) {
            return time_for(forecast.effort, drive, process.resin);
          },
          spoken_time};
}

std::string headline(const Trial& best, Objective objective) {
  const Trial::Result& result = best.result;
  const std::string with =
      fmt::format("With {} gate{}", best.gates.size(), best.gates.size() == 1 ? "" : "s");
  if (!result.fill_time)
    return fmt::format("{} the mold does not fill ({}): {} stay dry.", with, status_name(result.status),
                       spoken_volume(result.dry_volume));
  return fmt::format("{} the mold fills in {}{}.", with, spoken_time(*result.fill_time),
                     objective == Objective::pressure
                         ? fmt::format(", at up to {:.0f} kPa absolute", result.peak_pressure / 1e3)
                         : "");
}

Json as_json(const Trial& trial) {
  const Trial::Result& result = trial.result;
  return {{"gates", trial.gates},
          {"vents", trial.vents},
          {"fill_time", or_null(result.fill_time)},
          {"status", status_name(result.status)},
          {"peak_pressure", result.peak_pressure},
          {"dry_volume", result.dry_volume}};
}

void write_map(const Case& input, const Request& request, Optimum& optimum, const std::string& name,
               ResultFolder& results) {
  const Measure measure = choose_measure(input, request, optimum);
  GateMap map{headline(optimum.best, request.objective),
              fmt::format("Foreseen {}, {}", measure.name,
                          request.gates == 1 ? "with the gate there" : "if one gate is moved there"),
              {},
              measure.in_words,
              optimum.best.gates,
              optimum.best.vents};
  std::string table = fmt::format("x_m,y_m,z_m,{}\n", measure.column);
  for (const auto& [at, forecast] : optimum.map) {
    const double value = map.sites.emplace_back(GateMap::Site{at, measure.value(forecast)}).value;
    if (value < never) table += fmt::format("{:.7g},{:.7g},{:.7g},{:.6g}\n", at.x, at.y, at.z, value);
  }
  results.write_text(result_name::gate_table, table);
  results.write_text(
      result_name::gate_map,
      encode_png(draw_gate_map(collect_scene(Communicator(MPI_COMM_SELF), optimum.searched, name, {}), map)));
}

void publish(const Case& input, const Request& request, Optimum& optimum, const OptimizeArguments& arguments,
             ResultFolder& results) {
  const Trial& best = optimum.best;
  write_map(input, request, optimum, arguments.case_file.stem(), results);
  results.write_text(result_name::optimized_case,
                     "# From wetout optimize, which replaces this file each time. Edit a copy.\n" +
                         optimum.ready.substr(optimum.ready.find('\n') + 1));
  results.publish();

  const std::filesystem::path folder = output_folder(arguments);
  std::string text = headline(best, request.objective) + "\n";
  for (const Vec3 gate : best.gates)
    text += fmt::format("  Gate at {}, {:g} mm in radius.\n", spoken_point(gate), 1e3 * request.radius);
  for (const Vec3 vent : best.vents) text += fmt::format("  Vent at {}.\n", spoken_point(vent));
  if (best.result.status == Status::dry_spots)
    text += request.keeps_vents ? "Leave out --keep-vents to have vents put where the air is.\n"
                                : "Allow more --vents.\n";
  int fills = 0;
  for (const Trial& trial : optimum.trials) fills += trial.result.fills;
  text += fmt::format(
      "It tried {} places, and checked the best {} with {} fill{}.\nMap: {}\nCase: {}, ready for wetout "
      "run.\n",
      optimum.map.size(), optimum.trials.size() == 1 ? "set" : fmt::format("{} sets", optimum.trials.size()),
      fills, fills == 1 ? "" : "s", (folder / result_name::gate_map).string(),
      (folder / result_name::optimized_case).string());
  Json json = as_json(best);
  json.update({{"objective", objective_names[std::to_underlying(request.objective)]},
               {"radius", request.radius},
               {"case", (folder / result_name::optimized_case).string()},
               {"places", optimum.map.size()},
               {"fills", fills}});
  for (const Trial& trial : optimum.trials) json["confirmed"].push_back(as_json(trial));
  print_answer(text, json, arguments.json);
}

/// @param mesh  which the root has read already
void optimize_on(const Communicator& comm, Job& job, Mesh& mesh, const OptimizeArguments& arguments) {
  const Case& input = job.input;
  omp_set_num_threads(job.placement.threads);
  Request request = arguments.request;
  request.objective = arguments.objective.value_or(input.process.gates.front().flow_rate ? Objective::pressure
                                                                                         : Objective::time);
  request.radius = choose_radius(arguments, input, comm.value_of(0, job.mold.bounds.diagonal()));
  check_request(input, request);
  job.mold = {};
  ResultFolder results(comm, output_folder(arguments),
                       {result_name::gate_table, result_name::gate_map, result_name::optimized_case});
  job.announce_plan(comm);
  comm.fail_together([&] {
    if (!comm.is_root()) mesh = input.mesh.load();
  });
  Optimum optimum = find_optimum(comm, *job.placement.exec, input, mesh, request);
  if (comm.is_root()) publish(input, request, optimum, arguments, results);
}

}  // namespace

void optimize_gates(const Communicator& comm, const OptimizeArguments& arguments) {
  std::error_code ignored;
  if (std::filesystem::equivalent(arguments.case_file, output_folder(arguments) / result_name::optimized_case,
                                  ignored))
    throw InputError(arguments.case_file.string(),
                     "the new case would replace this one. Name another folder with -o.");
  double seconds = 0;
  Mesh mesh;
  Job job = prepare_job(comm, arguments, seconds, &mesh);
  job.on_workers(comm, [&](const Communicator& workers) { optimize_on(workers, job, mesh, arguments); });
}

}  // namespace wetout
