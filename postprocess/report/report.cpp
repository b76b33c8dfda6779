#include "postprocess/report/report.hpp"

#include <fmt/format.h>
#include <omp.h>
#include <toml++/toml.h>

#include <future>
#include <regex>
#include <sstream>

#include "mesh/input_error.hpp"
#include "postprocess/report/embedded.hpp"
#include "postprocess/report/encoding.hpp"
#include "postprocess/report/html.hpp"
#include "postprocess/report/page_arrays.hpp"
#include "postprocess/report/picture.hpp"
#include "postprocess/result_name.hpp"
#include "postprocess/verdict.hpp"

namespace wetout {
namespace {

/// For all runs' sketches together. Even if they did not compress, the page would stay under 15 MB.
constexpr double sketch_bytes = 9e6;
constexpr int most_isochrones = 12;

/// A page is sent to others, who have no business with the sender's folders.
void drop_folders(Json& node) {
  if (node.is_object() && node.contains("file"))
    node["file"] = std::filesystem::path(node["file"].get<std::string>()).filename();
  if (node.is_object()) node.erase("library");
  if (!node.is_structured()) return;
  for (Json& child : node) drop_folders(child);
}

Json case_as_json(const StoredRun& run) {
  try {
    std::ostringstream text;
    text << toml::json_formatter(toml::parse(run.understood));
    Json understood = Json::parse(text.str());
    drop_folders(understood);
    return understood;
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("{}:{}", (run.fields.parent_path() / result_name::resolved_case).string(),
                                 error.source().begin.line),
                     fmt::format("{}. Undo the change, or run the case again.", error.description()));
  }
}

double latest_arrival(const std::vector<ShownRun>& runs) {
  double latest = 0;
  for (const ShownRun& run : runs) {
    // Thinning may have dropped the node that filled last.
    if (const Json& filled = run.stored.summary.at("fill_time"); !filled.is_null())
      latest = std::max(latest, filled.get<double>());
    for (const float time : run.sketch.arrival) latest = time > latest ? time : latest;
    for (const Marker& marker : run.markers) latest = std::max(latest, marker.time.value_or(0));
  }
  return latest > 0 ? latest : std::max(runs.front().sketch.times.back(), 1e-3);
}

/// Each part is drawn round its own middle, so that parts in different places can share a camera.
Vec3 origin_of(const ShownRun& run) { return (run.sketch.bounds.low + run.sketch.bounds.high) / 2; }

Json describe(const ShownRun& run) {
  Json markers = Json::array();
  for (const auto& [role, label, at, time] : run.markers) {
    markers.push_back({{"role", Marker::role_names[static_cast<std::size_t>(role)]},
                       {"label", label},
                       {"at", at},
                       {"time", or_null(time)}});
  }
  return {{"name", run.stored.name},
          {"summary", run.stored.summary},
          {"case", case_as_json(run.stored)},
          {"model", run.model},
          {"times", run.sketch.times},
          {"markers", markers},
          {"measured", run.measured},
          {"rms", rms_difference(run.measured)},
          {"wetInOnlyOne", wet_in_only_one(run.measured)},
          {"origin", origin_of(run)}};
}

/// Plain HTML, which a mail program shows without running the page.
std::string verdict_html(const StoredRun& run) {
  static const std::regex quantity(
      R"([\d.]+ (h|min|s)\b( \d+ (min|s)\b)?)");  // not to be broken across lines
  std::istringstream lines(verdict(run.summary));
  std::string line;
  std::getline(lines, line);
  std::string html =
      fmt::format(R"(<article class="verdict {}"><p class="name">{}</p><h1>{}</h1><ul>)",
                  run.summary.at("status") == "filled" ? "filled" : "unfilled", html_text(run.name),
                  std::regex_replace(html_text(line), quantity, "<span>$&</span>"));
  while (std::getline(lines, line)) html += fmt::format("<li>{}</li>", html_text(line));
  return html + "</ul></article>\n";
}

}  // namespace

Report::Report(const Communicator& comm, std::vector<StoredRun> runs,
               const std::vector<Measurement>& measurements) {
  std::vector<ShownRun> shown;
  shown.reserve(runs.size());
  for (StoredRun& run : runs) {
    verdicts_ += verdict_html(run);
    title_ += fmt::format("{}{}", title_.empty() ? "" : ", ", html_text(run.name));
    data_["runs"].push_back(
        describe(shown.emplace_back(comm, std::move(run), measurements, sketch_bytes / count(runs))));
  }
  if (!comm.is_root()) return;

  const double latest = latest_arrival(shown);
  const TimeScale scale{latest, round_time_step(latest, most_isochrones)};
  const Pose pose = shown.front().sketch.pose();
  std::future<std::string> picture =
      std::async(omp_get_max_threads() > 1 ? std::launch::async : std::launch::deferred,
                 [&] { return encode_png(draw_picture(shown, scale)); });
  double end = 0;
  for (const ShownRun& run : shown) {
    arrays_ += arrays_.empty() ? "" : ",\n";
    arrays_ += pack_arrays(run, origin_of(run));
    end = std::max(end, run.sketch.times.back());
  }
  picture_ = picture.get();
  data_["version"] = WETOUT_VERSION;
  data_["pose"] = {
      {"pole", pose.pole}, {"isFlat", pose.is_flat}, {"up", pose.above.up}, {"toward", pose.above.toward}};
  data_["time"] = {{"latest", latest},
                   {"step", scale.step},
                   {"end", end},
                   {"tick", round_time_step(end, most_isochrones)}};
  data_["colours"] = {{"time", scale.map},      {"pressure", pressure_colours()}, {"ink", colours::ink},
                      {"dry", colours::dry},    {"gate", colours::gate},          {"vent", colours::vent},
                      {"alarm", colours::alarm}};
}

void Report::write(ResultFolder& folder) const {
  folder.write_text(result_name::arrival, picture_);
  folder.write_text(result_name::report,
                    fill_page(embedded::report_html(), {{"title", title_},
                                                        {"style", embedded::page_style()},
                                                        {"own_style", ""},
                                                        {"verdicts", verdicts_},
                                                        {"picture", base64(picture_)},
                                                        {"data", html_json(data_)},
                                                        {"arrays", arrays_},
                                                        {"script", embedded::report_script()}}));
}

}  // namespace wetout
