#include "src/bench/compare/documents.hpp"

#include <fmt/format.h>

#include "postprocess/report/html.hpp"
#include "src/bench/compare/embedded.hpp"
#include "src/bench/model/figure_tables.hpp"
#include "src/bench/model/wording.hpp"

namespace wetout::perf {

static Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

static void to_json(Json& json, const Workload& workload) {
  json = {{"mold", workload.mold},
          {"version", workload.version},
          {"nodes", workload.nodes},
          {"name", name_of(workload)}};
}

static void to_json(Json& json, const Layout& layout) {
  json = {{"device", layout.device}, {"ranks", layout.ranks}, {"threads", layout.threads},
          {"gpus", layout.gpus},     {"hosts", layout.hosts}, {"copies", layout.copies},
          {"halo", layout.halo},     {"smt", layout.smt},     {"name", name_of(layout)}};
}

static void to_json(Json& json, const Parts& parts) {
  json = {{"kernels", parts.kernels},       {"copies", parts.copies},   {"halo", parts.halo},
          {"reductions", parts.reductions}, {"waiting", parts.waiting}, {"io", parts.io}};
}

static void to_json(Json& json, const Spread& spread) {
  json = {{"median", spread.median}, {"low", spread.low}, {"high", spread.high}, {"samples", spread.samples}};
}

static void to_json(Json& json, const TestFigure& test) {
  json = {{"name", test.name},        {"version", test.version}, {"device", test.device},
          {"problem", test.problem},  {"unit", test.unit},       {"value", test.value},
          {"verified", test.verified}};
}

static void to_json(Json& json, const TimedFill& fill) {
  json = {{"workload", fill.workload},
          {"plan", fill.layout},
          {"series", fill.series},
          {"seconds", fill.seconds},
          {"verified", fill.verified},
          {"parts", fill.parts},
          {"solver",
           {{"seconds", fill.solver_seconds}, {"bytes", fill.solver_bytes}, {"flops", fill.solver_flops}}}};
}

static void to_json(Json& json, const Answer& answer) {
  json = {{"what_if", text_or_null(answer.question)}, {"workload", answer.workload}, {"plan", answer.layout}};
  if (!answer.obstacle.empty()) {
    json["predicted_seconds"] = nullptr;
    json["reason"] = answer.obstacle;
    return;
  }
  const Prediction& prediction = answer.prediction;
  json["predicted_seconds"] = prediction.parts.total();
  json["parts"] = prediction.parts;
  for (const Cause cause : all_causes) json["causes"][name_of(cause)] = prediction.causes[cause];
  json["bottleneck"] = name_of(prediction.causes.largest());
  json["assumptions"] = prediction.assumptions;
}

static void to_json(Json& json, const Check& check) {
  json = {{"workload", check.fill.workload},
          {"plan", check.fill.layout},
          {"unseen", check.unseen},
          {"measured_seconds", check.fill.seconds.median},
          {"predicted_seconds", check.predicted},
          {"error", check.error()}};
}

static void to_json(Json& json, const Finding& finding) {
  json = {{"scope", finding.scope},
          {"workload", finding.workload},
          {"time_ratio", finding.ratio},
          {"cause", text_or_null(finding.cause)},
          {"text", finding.text}};
}

static void to_json(Json& json, const Difference& difference) {
  json = {{"label", difference.label},
          {"verdict", difference.verdict},
          {"cause", text_or_null(difference.cause)},
          {"findings", difference.findings},
          {"remarks", difference.remarks},
          {"left_out", difference.left_out}};
}

static void to_json(Json& json, const Table& table) {
  json = {{"title", table.title}, {"headings", table.headings}, {"rows", table.rows}, {"notes", table.notes}};
}

static Json machines_json(const Comparison& comparison) {
  Json machines = Json::array();
  for (std::size_t k = 0; k < comparison.files.size(); ++k) {
    const BenchFile& file = comparison.files[k];
    machines.push_back({{"label", file.label},
                        {"notes", note_table({&file, 1}).notes},
                        {"tests", file.tests},
                        {"fills", file.fills},
                        {"predictions", comparison.forecasts[k].answers},
                        {"checks", comparison.forecasts[k].checks}});
    if (comparison.lists_checks && k > 0) machines.back()["cross_checks"] = comparison.cross_checks[k - 1];
  }
  return machines;
}

static std::string block_html(const char* tag, const std::string& heading,
                              const std::vector<std::string>& sentences) {
  std::string items;
  for (const std::string& sentence : sentences) items += fmt::format("<li>{}</li>", html_text(sentence));
  return fmt::format("<div class=\"verdict\"><{0}>{1}</{0}><ul>{2}</ul></div>", tag, html_text(heading),
                     items);
}

std::string json_document(const Comparison& comparison, const std::string& page_path) {
  const Json json{{"format", 1},
                  {"page", page_path},
                  {"differences", comparison.differences},
                  {"machines", machines_json(comparison)}};
  return json_text(json);
}

std::string page_text(const Comparison& comparison) {
  std::string title, verdicts;
  for (const BenchFile& file : comparison.files)
    title += fmt::format("{}{}", title.empty() ? "" : ", ", file.label);
  for (const Difference& difference : comparison.differences)
    verdicts += block_html("h1", difference.verdict, sentences_of(difference));
  if (verdicts.empty()) verdicts = block_html("h1", title, {});
  const std::vector<std::string> notes = note_table(comparison.files).notes;
  const Json data{{"machines", machines_json(comparison)},
                  {"measured", measured_tables(comparison)},
                  {"predicted", predicted_tables(comparison)}};
  return fill_page(embedded::machines_html(),
                   {{"title", html_text(title)},
                    {"style", embedded::page_style()},
                    {"own_style", embedded::machines_style()},
                    {"verdicts", verdicts},
                    {"notes", notes.empty() ? "" : block_html("h3", "Notes", notes)},
                    {"data", html_json(data)},
                    {"script", embedded::machines_script()}});
}

}  // namespace wetout::perf
