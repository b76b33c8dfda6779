#include "src/cli/run.hpp"

#include <fmt/format.h>

#include "postprocess/result_name.hpp"
#include "postprocess/spoken.hpp"
#include "postprocess/status_name.hpp"
#include "postprocess/verdict.hpp"
#include "src/cli/answer.hpp"
#include "src/cli/progress_bar.hpp"
#include "src/cli/recorded_fill.hpp"
#include "src/cli/stop_signal.hpp"

namespace wetout {
namespace {

std::string describe_gate(const Process& process, const Port& gate) {
  const double pressure = gate.pressure.highest() + process.weight() * (gate.level - gate.bottom);
  const std::string drive =
      fmt::format("driving pressure {}{:g} kPa ({:g} kPa against air at {:g} kPa)",
                  gate.is_coupled() || !gate.pressure.is_constant() ? "up to " : "",
                  (pressure - process.air_pressure) / 1e3, pressure / 1e3, process.air_pressure / 1e3);
  if (!gate.flow_rate) return fmt::format("Gate \"{}\": {}.", gate.name, drive);
  return fmt::format(
      "Gate \"{}\": {}{} a minute, {}.", gate.name, gate.flow_rate->is_constant() ? "" : "up to ",
      spoken_volume(60 * gate.flow_rate->highest()),
      gate.pressure.highest() < quantities::pressure.most ? drive : "at whatever pressure that takes");
}

void announce(const Communicator& comm, const Job& job, const Model& model) {
  job.announce_mesh(comm, model);
  for (const Port& gate : model.process.gates) {
    if (comm.is_root()) fmt::print(stderr, "{}\n", describe_gate(model.process, gate));
  }
  job.announce_plan(comm);
}

void print_outcome(const Json& summary, bool has_report, const RunArguments& arguments) {
  const auto path = [&](const char* name) { return (output_folder(arguments) / name).string(); };
  std::string text = verdict(summary);
  if (summary.at("status") == status_name(Status::interrupted)) {
    text +=
        fmt::format("Checkpoint: {}. Run it again with --resume to go on.\n", path(result_name::checkpoint));
  } else {
    if (has_report) text += fmt::format("Report: {}\n", path(result_name::report));
    text += fmt::format("Results: {}, and {} for ParaView.\n", path(result_name::summary),
                        path(result_name::fields));
  }
  print_answer(text, summary, arguments.json);
}

void take_up_checkpoint(const Communicator& comm, RecordedFill& recorded, bool resumes) {
  const bool is_there = recorded.has_checkpoint();
  if (is_there && resumes) recorded.resume();
  if (!comm.is_root()) return;
  if (is_there && resumes) {
    fmt::print(stderr, "Resuming after {} of the fill.\n", spoken_time(recorded.fill().state().time));
  } else if (is_there) {
    fmt::print(stderr, "Starting anew. With --resume it would go on from the folder's checkpoint.\n");
  } else if (resumes) {
    fmt::print(stderr, "There is no checkpoint, so the fill starts from the beginning.\n");
  }
}

/// Until the fill ends or a signal asks to stop.
void take_steps(const Communicator& comm, RecordedFill& recorded, const RunArguments& arguments) {
  constexpr double usual_seconds = 60;
  constexpr double work_for_a_checkpoint = 20;  // times as long as the last one took to write
  Fill& fill = recorded.fill();
  double seconds = arguments.checkpoint_seconds > 0 ? arguments.checkpoint_seconds : usual_seconds;
  Stopwatch since_checkpoint;
  for (ProgressBar bar(comm.is_root()); !fill.ended();) {
    bar.show(fill.progress(), fill.state().resin / fill.extent().pores, fill.state().time);
    recorded.step();
    if (fill.ended() || !comm.any(is_asked_to_stop() || since_checkpoint.seconds() > seconds)) continue;
    const Stopwatch writing;
    recorded.save_checkpoint();
    if (arguments.checkpoint_seconds == 0)
      seconds = std::max(usual_seconds, work_for_a_checkpoint * writing.seconds());
    since_checkpoint = {};
    if (comm.any(is_asked_to_stop())) fill.interrupt();
  }
}

/// Returns whether it was interrupted.
bool fill_mold(const Communicator& comm, Job& job, const RunArguments& arguments, double read_seconds,
               const Stopwatch& since_start) {
  RecordedFill recorded(comm, job, {output_folder(arguments), arguments.report, arguments.trace},
                        read_seconds, [&](const Model& model) { announce(comm, job, model); });
  take_up_checkpoint(comm, recorded, arguments.resume);
  if (const std::optional<std::string> warning = recorded.cut_off_warning(); warning && comm.is_root())
    fmt::print(stderr, "{}\n", *warning);
  take_steps(comm, recorded, arguments);
  const Json summary = recorded.finish(since_start);
  if (comm.is_root()) print_outcome(summary, recorded.has_report(), arguments);
  return recorded.fill().state().status == Status::interrupted;
}

}  // namespace

void run(const Communicator& comm, const RunArguments& arguments, const Stopwatch& since_start) {
  if (comm.is_root()) acknowledge_stops();
  if (arguments.trace) comm.account().start_tracing();
  double read_seconds = 0;
  Job job = prepare_job(comm, arguments, read_seconds);
  bool is_stopped = false;
  job.on_workers(comm, [&](const Communicator& workers) {
    is_stopped = fill_mold(workers, job, arguments, read_seconds, since_start);
  });
  if (comm.any(is_stopped)) throw Stopped();
}

}  // namespace wetout
