#include "src/cli/recorded_fill.hpp"

#include <fmt/format.h>

#include "postprocess/account_json.hpp"
#include "postprocess/checkpoint.hpp"
#include "postprocess/own_files.hpp"
#include "postprocess/report/report.hpp"
#include "postprocess/result_name.hpp"
#include "postprocess/sensors_csv.hpp"
#include "postprocess/spoken.hpp"
#include "solver/parallel/host_memory.hpp"

namespace wetout {

RecordedFill::RecordedFill(const Communicator& workers, Job& job, Output output, double read_seconds,
                           const std::function<void(const Model&)>& announce)
    : comm_(workers),
      job_(job),
      output_(std::move(output)),
      facts_{.plan = job.placement.plan, .seconds = {.read = read_seconds}},
      model_(stage(comm_, "partition", facts_.seconds.partition, [&] { return job.take_model(comm_); })),
      results_(comm_, output_.folder, file_names()),
      fields_(results_.draft(result_name::fields)),
      frames_(stage(comm_, "write", facts_.seconds.write,
                    [&] {
                      announce(model_);
                      return VtkhdfWriter(comm_, fields_, model_);
                    })),
      schedule_(job.input.output_times),
      fill_(set_up()),
      before_steps_(comm_.account().spending()) {
  store_frame();
}

std::vector<std::string> RecordedFill::file_names() const {
  std::vector<std::string> names{result_name::summary, result_name::sensors, result_name::resolved_case,
                                 result_name::fields, result_name::checkpoint};
  if (wants_report()) names.insert(names.end(), {result_name::report, result_name::arrival});
  if (output_.trace) names.emplace_back(result_name::trace);
  return names;
}

Fill RecordedFill::set_up() {
  Executor& exec = *job_.placement.exec;
  Network network = stage(comm_, "assemble", facts_.seconds.assemble, [&] {
    Network assembled = assemble_network(comm_, exec, model_);
    exec.synchronize();
    return assembled;
  });
  return stage(comm_, "set-up", facts_.seconds.fill,
               [&] { return Fill(comm_, exec, model_, std::move(network)); });
}

std::optional<std::string> RecordedFill::cut_off_warning() const {
  if (fill_.extent().cut_off_pores <= 0) return std::nullopt;
  return fmt::format("No resin can get to {} of the pores; wetout check says where.",
                     spoken_volume(fill_.extent().cut_off_pores));
}

void RecordedFill::store_frame() {
  stage(comm_, "frame", facts_.seconds.write, [&] {
    if (schedule_.is_due(fill_)) frames_.add_frame(fill_.state().time, draw_frame(fill_));
  });
}

void RecordedFill::step(double until) {
  stage(comm_, "step", facts_.seconds.fill, [&] { fill_.step(std::min(until, schedule_.next_time(fill_))); });
  store_frame();
}

void RecordedFill::persist(Archive& archive) {
  fill_.persist(archive);
  schedule_.persist(archive);
  frames_.persist(archive);
}

bool RecordedFill::has_checkpoint() const {
  return comm_.any(comm_.is_root() && std::filesystem::exists(output_.folder / result_name::checkpoint));
}

void RecordedFill::save_checkpoint() {
  stage(comm_, "checkpoint", facts_.seconds.write, [&] {
    write_checkpoint(comm_, results_.draft(result_name::checkpoint), model_, job_.input.understood,
                     [&](Archive& archive) { persist(archive); });
    results_.publish_alone(result_name::checkpoint);
  });
}

void RecordedFill::resume() {
  stage(comm_, "resume", facts_.seconds.read, [&] {
    read_checkpoint(comm_, output_.folder / result_name::checkpoint, model_, job_.input.understood,
                    [&](Archive& archive) { persist(archive); });
  });
  facts_.resumed_at = fill_.state().time;
}

void RecordedFill::publish(const Json& summary, std::optional<Report>& report) {
  const std::filesystem::path earlier = output_.folder / result_name::summary;
  if (is_interrupted() && std::filesystem::exists(earlier) &&
      !file_says(earlier, R"("status": "interrupted")"))
    return;
  if (report) {
    report->replace_summary(0, summary);
    report->write(results_);
  } else {
    results_.withdraw(result_name::arrival);
    results_.withdraw(result_name::report);
  }
  if (!output_.trace) results_.withdraw(result_name::trace);
  const bool replaces_checkpoint =
      !is_interrupted() && std::filesystem::exists(output_.folder / result_name::checkpoint);
  if (replaces_checkpoint) results_.withdraw(result_name::checkpoint);
  results_.write_text(result_name::summary, json_text(summary));
  results_.publish(replaces_checkpoint);
}

Json RecordedFill::finish(const Stopwatch& since_start) {
  if (is_interrupted()) store_frame();
  RunFacts::Seconds& seconds = facts_.seconds;
  const std::string& understood = job_.input.understood;
  facts_.imbalance = imbalance_of(comm_.gather(comm_.account().spending().add(before_steps_, -1)));
  std::string history;
  const Outcome outcome = stage(comm_, "write", seconds.write, [&] {
    Outcome concluded = conclude(comm_, fill_);
    frames_.finish(arrival_times(fill_));
    history = sensors_csv(model_, concluded);
    results_.write_text(result_name::sensors, history);
    results_.write_text(result_name::resolved_case, understood);
    return concluded;
  });
  std::optional<Report> report;
  if (has_report()) {
    report = stage(comm_, "report", seconds.report, [&] {
      return Report(comm_, {{run_name(output_.folder), fields_, summarize(model_, outcome, facts_), history,
                             understood, &model_}});
    });
  }
  facts_.host_bytes = comm_.combine(Largest{static_cast<double>(peak_host_bytes())}).value;
  facts_.gpu_bytes =
      comm_.combine(Largest{static_cast<double>(job_.placement.exec->peak_device_bytes())}).value;
  facts_.spending = comm_.gather(comm_.settle_account());
  seconds.total = since_start.seconds();
  if (output_.trace) results_.write_text(result_name::trace, trace_json(comm_));
  Json summary = summarize(model_, outcome, facts_);
  if (comm_.is_root()) publish(summary, report);
  return summary;
}

}  // namespace wetout
