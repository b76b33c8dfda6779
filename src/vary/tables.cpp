#include "src/vary/tables.hpp"

#include <fmt/format.h>

#include <cmath>

#include "postprocess/csv_cell.hpp"

namespace wetout {
namespace {

std::string cell(double value) { return std::isfinite(value) ? fmt::format("{:.9g}", value) : ""; }

std::string row(const std::string& name, const Estimated& estimated) {
  return fmt::format("{},{},{},{}\n", name, cell(estimated.value), cell(estimated.low), cell(estimated.high));
}

}  // namespace

std::string samples_csv(const StudyFindings& findings, std::span<const StudySample> samples) {
  std::string text =
      "sample,status,fill time [s],filled fraction,dry spots,dry volume [m3],closures,injected [m3],"
      "peak pressure [Pa]";
  for (const StudyFindings::Input& input : findings.inputs) {
    text += ',' + text_cell(fmt::format("{} {}{}", input.is_field ? "mean factor of" : "input", input.name,
                                        input.unit.empty() ? "" : " [" + input.unit + "]"));
  }
  text += ",fault\n";
  for (const StudySample& sample : samples) {
    text += fmt::format("{},{},{}", sample.number, sample.ending_name(),
                        sample.is_filled() ? cell(sample.time) : "");
    text += !sample.has_answer()
                ? ",,,,,,"
                : fmt::format(",{:.6g},{},{:.6g},{},{:.6g},{:.6g}", sample.filled_fraction, sample.dry_spots,
                              sample.dry_volume, sample.closures, sample.injected, sample.peak_pressure);
    for (int k = 0; k < count(findings.inputs); ++k)
      text += k < count(sample.inputs) ? fmt::format(",{}", sample.inputs[k]) : ",";
    text += sample.has_answer() ? ",\n" : ',' + text_cell("error: " + sample.fault) + '\n';
  }
  return text;
}

std::string statistics_csv(const StudyFindings& findings) {
  std::string text = "quantity,value,low,high\n";
  for (const int percent : StudyFindings::percents)
    text += row(fmt::format("fill time at percentile {} [s]", percent), findings.percentile(percent));
  text += row("chance of not filling", findings.unfilled);
  text += row("chance of a dry spot", findings.dry_spot);
  text += row("chance of a closure", findings.closure);
  for (const StudyFindings::Input& input : findings.inputs) {
    text += row(text_cell("share of fill time from " + input.name), {input.on_fill_time.share, NAN, NAN});
    text += row(text_cell("share of dry spots from " + input.name), {input.on_dry_spots.share, NAN, NAN});
  }
  return text;
}

std::string dry_nodes_csv(const StudyFindings& findings, std::span<const Vec3> points) {
  std::string text = "x [m],y [m],z [m],chance\n";
  for (Index node = 0; node < count(points); ++node) {
    const auto [x, y, z] = points[node];
    if (findings.dry_chances[node] > 0)
      text += fmt::format("{:.9g},{:.9g},{:.9g},{:.6g}\n", x, y, z, findings.dry_chances[node]);
  }
  return text;
}

}  // namespace wetout
