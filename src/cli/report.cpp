#include "src/cli/report.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <fstream>

#include "mesh/input_error.hpp"
#include "postprocess/report/report.hpp"
#include "postprocess/result_name.hpp"
#include "postprocess/spoken.hpp"
#include "postprocess/summary.hpp"
#include "postprocess/verdict.hpp"
#include "solver/parallel/host_share.hpp"
#include "src/cli/measured_file.hpp"
#include "src/cli/user_text.hpp"

namespace wetout {
namespace {

namespace fs = std::filesystem;

std::ifstream open_result(const fs::path& folder, const char* name) {
  std::ifstream file(folder / name, std::ios::binary);
  if (!file) {
    throw InputError(
        folder.string(),
        fs::is_directory(folder)
            ? fmt::format("there is no {} to read here. Name the folder that wetout run wrote.", name)
            : "this is not a folder of results. Name the one that wetout run wrote, such as plate.out.");
  }
  return file;
}

std::string read_result(const fs::path& folder, const char* name) {
  return (std::ostringstream() << open_result(folder, name).rdbuf()).str();
}

}  // namespace

StoredRun read_run(const fs::path& folder) {
  StoredRun run{run_name(folder), folder / result_name::fields,
                Json::parse(read_result(folder, result_name::summary), nullptr, false),
                read_result(folder, result_name::sensors), read_result(folder, result_name::resolved_case)};
  const std::string place = (folder / result_name::summary).string();
  try {
    if (const int format = run.summary.at("format"); format > summary_format)
      throw InputError(
          place, fmt::format("this is format {}, and this wetout reads format {}. Use a newer one.", format,
                             summary_format));
    std::ignore = verdict(run.summary);
    for (const char* key :
         {"/seconds/total", "/run/ranks", "/mesh/nodes", "/vents", "/resin/injected", "/time_to_99"})
      std::ignore = run.summary.at(Json::json_pointer(key));
  } catch (const Json::exception&) {
    throw InputError(
        place, "this file is damaged, or was not written by wetout. Remove it, and run the case again.");
  }
  if (!run.history.starts_with("time [s],filled fraction,") || run.history.find("\n0,") == std::string::npos)
    throw InputError((folder / result_name::sensors).string(),
                     "this is not as wetout wrote it. Restore it, or move it and run the case again.");
  open_result(folder, result_name::fields);
  return run;
}

namespace {

/// Folders of one name in different places are called by their paths.
std::vector<StoredRun> read_runs(const std::vector<fs::path>& folders) {
  if (count(folders) > most_runs_in_a_report)
    throw InputError(fmt::format("a report takes at most {} runs, and these are {}.", most_runs_in_a_report,
                                 folders.size()));
  std::vector<StoredRun> runs;
  for (const fs::path& folder : folders) runs.push_back(read_run(folder));
  const auto is_repeated = [&](const StoredRun& run) {
    return std::ranges::count(runs, run.name, &StoredRun::name) > 1;
  };
  if (std::ranges::any_of(runs, is_repeated)) {
    for (int k = 0; k < count(runs); ++k) runs[k].name = Json::parse(json_text(folders[k].string()));
  }
  return runs;
}

}  // namespace

void report(const Communicator& comm, const ReportArguments& arguments) {
  const HostShare share = share_host(comm);
  omp_set_num_threads(std::min(share.threads, omp_get_max_threads()));
  std::vector<StoredRun> runs;
  std::vector<Measurement> measurements;
  comm.fail_together([&] {
    if (comm.is_root()) std::ranges::for_each(arguments.folders, ResultFolder::mend);
  });
  comm.fail_together([&] {
    runs = read_runs(arguments.folders);
    if (!arguments.measured.empty()) measurements = read_measured_file(arguments.measured);
  });
  const fs::path output = !arguments.output.empty() ? arguments.output
                          : runs.size() == 1        ? arguments.folders.front()
                                                    : "comparison.out";
  ResultFolder folder(comm, output, {result_name::report, result_name::arrival});
  const Report made = [&] {
    try {
      return Report(comm, runs, measurements);
    } catch (const Json::exception&) {
      throw InputError(
          "the files in a folder of results are not of one run, or were changed. Run the case again.");
    }
  }();
  if (!comm.is_root()) return;
  made.write(folder);
  folder.publish();

  std::string lines;
  Json listed = Json::array();
  for (int k = 0; k < count(runs); ++k) {
    const Json rms = rms_difference(made.measured(k));
    const int odd = wet_in_only_one(made.measured(k));
    listed.push_back({{"name", runs[k].name},
                      {"measured", made.measured(k)},
                      {"rms_difference", rms},
                      {"wet_in_only_one", odd}});
    lines += fmt::format("{}{}", runs.size() > 1 ? runs[k].name + ": " : "", verdict(runs[k].summary));
    if (!rms.is_null()) lines += fmt::format("  Against the measured times: {} rms.\n", spoken_time(rms));
    if (odd > 0)
      lines += fmt::format("  At {} of {} places, only one of the trial and the run is wet.\n", odd,
                           made.measured(k).size());
  }
  const std::string page = (output / result_name::report).string();
  const std::string picture = (output / result_name::arrival).string();
  fmt::print(arguments.json ? stderr : stdout, "{}Report: {}, and {}.\n", lines, page, picture);
  if (arguments.json) fmt::print("{}", json_text({{"report", page}, {"picture", picture}, {"runs", listed}}));
}

}  // namespace wetout
