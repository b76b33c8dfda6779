#include "src/vary/documents.hpp"

#include <fmt/format.h>

#include <cmath>

#include "postprocess/report/encoding.hpp"
#include "postprocess/report/html.hpp"
#include "postprocess/spoken.hpp"
#include "src/vary/embedded.hpp"

namespace wetout {
namespace {

constexpr int summary_format = 1;
using Input = StudyFindings::Input;

std::string chance_in_words(const Estimated& chance) {
  return fmt::format("{} ({} to {})", spoken_chance(chance.value), spoken_chance(chance.low),
                     spoken_chance(chance.high));
}

std::string percentile_in_words(int percent, const Estimated& time) {
  if (std::isinf(time.value)) return fmt::format("Fewer than {}% of the samples fill at all.", percent);
  const std::string interval = time.low == 0 && std::isinf(time.high) ? "too few samples to tell the error"
                               : time.low == 0                        ? "at most " + spoken_time(time.high)
                               : std::isinf(time.high)
                                   ? "at least " + spoken_time(time.low)
                                   : spoken_time(time.low) + " to " + spoken_time(time.high);
  return fmt::format("{}% are full within {} ({}).", percent, spoken_time(time.value), interval);
}

std::string verdict(const StudyFindings& findings) {
  if (findings.filled() == findings.samples) {
    return findings.samples == 1
               ? "The mold filled in the one sample."
               : fmt::format("The mold filled in all {} samples.", spoken_count(findings.samples));
  }
  constexpr std::array phrases{
      "", "trapped air", "stalled", "gelled", "ran out of time", "drew an invalid case", "failed"};
  std::vector<std::string> others;
  for (std::size_t k = 1; k < phrases.size(); ++k) {
    if (findings.endings[k] > 0) others.push_back(spoken_count(findings.endings[k]) + " " + phrases[k]);
  }
  return fmt::format("The mold filled in {} of {} samples; {}.", spoken_count(findings.filled()),
                     spoken_count(findings.samples), fmt::join(others, ", "));
}

/// Up to three, the strongest first.
std::string leading_inputs(std::vector<Input> inputs, Influence Input::* influence) {
  std::erase_if(inputs, [&](const Input& input) { return !(input.*influence).is_clear; });
  std::ranges::stable_sort(inputs, std::greater{},
                           [&](const Input& input) { return (input.*influence).share; });
  std::vector<std::string> named;
  for (int k = 0; k < std::min(3, count(inputs)); ++k)
    named.push_back(fmt::format("{} ({})", inputs[k].name, spoken_chance((inputs[k].*influence).share)));
  return named.empty() ? "no one input stands out from chance" : fmt::format("{}", fmt::join(named, ", "));
}

Json as_json(const Estimated& estimated) {
  const auto or_null = [](double value) { return std::isfinite(value) ? Json(value) : Json(); };
  return {{"value", or_null(estimated.value)},
          {"low", or_null(estimated.low)},
          {"high", or_null(estimated.high)}};
}

Json as_json(const Influence& influence) {
  return {{"share", influence.share}, {"correlation", influence.correlation}, {"clear", influence.is_clear}};
}

/// Times, each with the share of the samples that are full by then and its interval.
Json filling_curve(const StudyFindings& findings) {
  constexpr int most_points = 300;
  Json curve = Json::array();
  const int points = std::min(findings.filled(), most_points);
  for (int k = 0; k < points; ++k) {
    const int full = 1 + (findings.filled() - 1) * k / std::max(1, points - 1);
    const Estimated share = estimate_chance(full, findings.answered, findings.samples - findings.answered);
    curve.push_back({findings.times[full - 1], share.value, share.low, share.high});
  }
  return curve;
}

}  // namespace

std::vector<std::string> findings_in_words(const StudyFindings& findings) {
  std::vector<std::string> lines{verdict(findings)};
  for (const int percent : {5, 50, 95}) {
    lines.push_back(percentile_in_words(percent, findings.percentile(percent)));
    if (std::isinf(findings.percentile(percent).value)) break;
  }
  lines.push_back(fmt::format(
      "Chance of a dry spot: {}{}.", chance_in_words(findings.dry_spot),
      findings.driest_chance > 0 ? ", most often at " + spoken_point(findings.driest_place) : ""));
  if (findings.answered - findings.filled() != findings.with_dry_spot)
    lines.push_back(fmt::format("Chance of not filling: {}.", chance_in_words(findings.unfilled)));
  if (findings.filled() > 1)
    lines.push_back("What moves the fill time: " + leading_inputs(findings.inputs, &Input::on_fill_time) +
                    ".");
  if (findings.with_dry_spot > 0 && findings.with_dry_spot < findings.answered)
    lines.push_back("What decides on a dry spot: " + leading_inputs(findings.inputs, &Input::on_dry_spots) +
                    ".");
  lines.emplace_back("Times and chances have their 95% intervals in brackets.");
  if (const StudySample* first = findings.first_unanswered) {
    lines.push_back(fmt::format(
        "Samples with no answer: {}. The figures leave them out, and the intervals allow for any answer.",
        spoken_count(findings.samples - findings.answered)));
    lines.push_back(fmt::format("The first is sample {}: {}", first->number, first->fault));
  }
  return lines;
}

Json findings_as_json(const StudyFindings& findings, std::uint32_t seed) {
  Json json{{"format", summary_format}, {"samples", findings.samples}, {"seed", seed}, {"confidence", 0.95}};
  for (std::size_t k = 0; k < findings.endings.size(); ++k)
    json["status"][StudySample::ending_names[k]] = findings.endings[k];
  for (const int percent : StudyFindings::percents)
    json["fill_time"][std::to_string(percent)] = as_json(findings.percentile(percent));
  json["chance"] = {{"unfilled", as_json(findings.unfilled)},
                    {"dry_spot", as_json(findings.dry_spot)},
                    {"closure", as_json(findings.closure)}};
  json["driest"] = findings.driest_chance > 0
                       ? Json{{"at", findings.driest_place}, {"chance", findings.driest_chance}}
                       : Json();
  for (const Input& input : findings.inputs) {
    json["inputs"].push_back({{"name", input.name},
                              {"fill_time", as_json(input.on_fill_time)},
                              {"dry_spot", as_json(input.on_dry_spots)}});
  }
  return json;
}

std::string study_page(const std::string& name, const StudyFindings& findings, const Json& summary,
                       const std::string& case_text, const std::string& map) {
  const std::vector<std::string> lines = findings_in_words(findings);
  std::string details;
  for (std::size_t k = 1; k < lines.size(); ++k) details += "<li>" + html_text(lines[k]) + "</li>";
  return fill_page(embedded::vary_html(),
                   {{"title", html_text(name)},
                    {"style", embedded::page_style()},
                    {"own_style", embedded::vary_style()},
                    {"ending", findings.filled() == findings.samples ? "filled" : "unfilled"},
                    {"verdict", html_text(lines.front())},
                    {"details", details},
                    {"picture", base64(map)},
                    {"case", html_text(case_text)},
                    {"data", html_json({{"summary", summary}, {"curve", filling_curve(findings)}})},
                    {"script", embedded::vary_script()}});
}

}  // namespace wetout
