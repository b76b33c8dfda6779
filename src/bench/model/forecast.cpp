#include "src/bench/model/forecast.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "src/bench/model/wording.hpp"

namespace wetout::perf {
namespace {

/// The fastest fill of the largest mold, among those that suit the question best. Null if the model covers
/// none.
const TimedFill* starting_fill(const BenchFile& file, const Hardware& hardware, const WhatIf& question) {
  const bool wants_cpu = question.gpus == 0 || question.ranks || question.threads;
  const Changes& changes = question.changes;
  const bool wants_messages =
      changes.latency != 1 || changes.network != 1 || changes.noise != 1 || changes.gives_network();
  const auto merit = [&](const TimedFill& fill) {
    const Layout& layout = fill.layout;
    return std::tuple(
        fill.workload.mold == question.mold, wants_cpu ? !layout.on_gpu() : question.gpus && layout.on_gpu(),
        wants_messages && !question.gpus && layout.ranks > 1, layout.copies == 1,
        changes.gives_network() && layout.hosts > 1, file.standing(fill.workload), -fill.seconds.median);
  };
  const TimedFill* best = nullptr;
  for (const TimedFill& fill : file.fills) {
    if (TimeModel::covers(hardware, fill) && (best == nullptr || merit(fill) > merit(*best))) best = &fill;
  }
  return best;
}

/// A change that cannot act on a fill must not pass for one that was found not to matter.
void add_idle_changes(Answer& answer, const Changes& changes) {
  const Causes& causes = answer.prediction.causes;
  const auto tell = [&](bool is_idle, const char* text) {
    if (is_idle) answer.prediction.assumptions.emplace_back(text);
  };
  tell(changes.gives_network() && answer.layout.hosts == 1,
       "A network between hosts does nothing for a fill on one. Add hosts=2 to the question.");
  tell((changes.latency != 1 || changes.network != 1 || changes.noise != 1) && answer.layout.ranks == 1,
       "The factors latency, network and noise do nothing for a fill on one rank.");
  tell(changes.link != 1 && !answer.layout.on_gpu(), "The factor link does nothing for a fill on CPUs.");
  tell(changes.processor != 1 && answer.layout.on_gpu() && causes[Cause::processor] < 1e-9 * causes.total(),
       "No measured mold shows the GPU's own speed beside its latency, so the factor processor does nothing. "
       "Measure a larger mold.");
}

Answer answer(const BenchFile& file, const TimeModel& model, const WhatIf& question) {
  const Hardware hardware(file);
  const TimedFill& start = *starting_fill(file, hardware, question);
  Answer answer{question.text, start.workload, layout_for(question, start.layout, hardware), "", {}};
  if (!question.mold.empty()) answer.workload.mold = question.mold;
  answer.workload.nodes = question.nodes.value_or(start.workload.nodes);
  answer.obstacle = model.obstacle(answer.workload, answer.layout);
  if (!answer.layout.on_gpu() && busy_threads(answer.layout) > hardware.host_threads)
    answer.obstacle = fmt::format("a host has only {}", counted(hardware.host_threads, "thread"));
  if (!answer.obstacle.empty()) return answer;
  answer.prediction = model.predict(answer.workload, answer.layout, question.changes);
  add_idle_changes(answer, question.changes);
  return answer;
}

std::vector<WhatIf> usual_questions(const TimeModel& model, const Answer& measured) {
  const bool on_gpu = measured.layout.on_gpu();
  Layout several = measured.layout;
  several.ranks = 2;
  std::vector<WhatIf> questions{parse_what_if("memory=2"), parse_what_if(on_gpu ? "link=2" : "processor=2")};
  if (model.obstacle(measured.workload, several).empty()) {
    const std::string cluster = on_gpu ? "gpus=64,nodes=1e8" : "ranks=64,nodes=1e7";
    questions.push_back(parse_what_if(cluster));
    questions.push_back(parse_what_if(cluster + ",latency=0.5"));
  }
  return questions;
}

/// The causes that take a tenth or more, the largest first.
std::string main_causes(const Causes& causes) {
  std::array order = all_causes;
  std::ranges::stable_sort(order, std::greater{}, [&](Cause cause) { return causes[cause]; });
  std::vector<std::string> named;
  for (const Cause cause : order) {
    const double share = causes[cause] / causes.total();
    if (share >= 0.1) named.push_back(fmt::format("{} {}", name_of(cause), percent(share)));
  }
  return fmt::format("{}", fmt::join(named, ", "));
}

std::string error_summary(const std::vector<Check>& checks) {
  std::map<std::string, std::vector<double>> errors;
  for (const Check& check : checks) {
    const std::string mold = check.unseen == "size" ? " of the " + check.fill.workload.mold : "";
    errors[check.unseen + mold].push_back(std::abs(check.error()));
  }
  std::vector<std::string> phrases;
  for (auto& [unseen, sizes] : errors) {
    std::ranges::sort(sizes);
    const double median = (sizes[sizes.size() / 2] + sizes[(sizes.size() - 1) / 2]) / 2;
    phrases.push_back(fmt::format("unseen {}, median {} and worst {} of {}", unseen, percent(median),
                                  percent(sizes.back()), counted(sizes.size(), "fill")));
  }
  return fmt::format("{}", fmt::join(phrases, "; "));
}

}  // namespace

Forecast forecast(const BenchFile& file, std::vector<WhatIf> questions) {
  const Hardware hardware(file);
  if (starting_fill(file, hardware, {}) == nullptr) return {};
  const TimeModel model(hardware, file.fills);
  Forecast forecast{{answer(file, model, {})}, leave_one_out(file)};
  if (questions.empty()) questions = usual_questions(model, forecast.answers.front());
  for (const WhatIf& question : questions) {
    const Answer changed = answer(file, model, question);
    // A change to the machine is best read beside the same fill without it.
    const bool has_baseline = std::ranges::any_of(forecast.answers, [&](const Answer& other) {
      return other.workload == changed.workload && other.layout == changed.layout;
    });
    if (!has_baseline && changed.obstacle.empty()) {
      const Prediction plain = model.predict(changed.workload, changed.layout);
      if (plain.parts.total() != changed.prediction.parts.total())
        forecast.answers.push_back({"", changed.workload, changed.layout, "", plain});
    }
    forecast.answers.push_back(changed);
  }
  return forecast;
}

Table forecast_table(const BenchFile& file, const Forecast& forecast) {
  Table table{fmt::format("Predictions for {} (from a model, not measured)", file.label),
              {"What if", "Fill", "Predicted", "Spent on"},
              {},
              {}};
  if (forecast.answers.empty()) {
    table.notes.emplace_back("There are none: the file has no verified fill that the model covers.");
    return table;
  }
  const Answer& first = forecast.answers.front();
  table.notes.push_back(fmt::format("Predicted bottleneck of {}, on {}: {}.", name_of(first.workload),
                                    name_of(first.layout), name_of(first.prediction.causes.largest())));
  for (const Answer& answer : forecast.answers) {
    const bool is_known = answer.obstacle.empty();
    table.rows.push_back({answer.question.empty() ? "nothing changes" : answer.question,
                          fmt::format("{}; {}", name_of(answer.workload), name_of(answer.layout)),
                          is_known ? "~" + quantity(answer.prediction.parts.total(), "s") : "none",
                          is_known ? main_causes(answer.prediction.causes) : answer.obstacle});
    for (const std::string& assumption : answer.prediction.assumptions) {
      if (!std::ranges::contains(table.notes, assumption)) table.notes.push_back(assumption);
    }
  }
  table.notes.push_back(
      forecast.checks.empty()
          ? "The file has too few fills to check the model."
          : fmt::format("The model's error on fills left out of its fit: {}. Far beyond the "
                        "measured sizes and ranks it is unchecked.",
                        error_summary(forecast.checks)));
  return table;
}

Table check_table(std::string title, const std::vector<Check>& checks) {
  Table table{std::move(title), {"Mold", "Plan", "Unseen", "Measured", "Predicted", "Error"}, {}, {}};
  for (const Check& check : checks) {
    table.rows.push_back({name_of(check.fill.workload), name_of(check.fill.layout), check.unseen,
                          quantity(check.fill.seconds, "s"), "~" + quantity(check.predicted, "s"),
                          fmt::format("{:+.0f}%", 100 * check.error())});
  }
  table.notes.push_back(checks.empty() ? "There is no fill that the model can be checked against."
                                       : fmt::format("Errors: {}.", error_summary(checks)));
  return table;
}

}  // namespace wetout::perf
