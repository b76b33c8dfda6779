#include "src/cli/report.hpp"

#include <fmt/format.h>
#include <omp.h>

#include "mesh/formats/text.hpp"
#include "mesh/input_error.hpp"
#include "postprocess/report/report.hpp"
#include "postprocess/result_name.hpp"
#include "postprocess/spoken.hpp"
#include "postprocess/verdict.hpp"
#include "solver/parallel/host_share.hpp"
#include "src/cli/answer.hpp"
#include "src/cli/measured_file.hpp"

namespace wetout {
namespace {

namespace fs = std::filesystem;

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
    for (int k = 0; k < count(runs); ++k) runs[k].name = valid_utf8(folders[k].string());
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
  lines += fmt::format("Report: {}, and {}.\n", page, picture);
  print_answer(lines, {{"report", page}, {"picture", picture}, {"runs", listed}}, arguments.json);
}

}  // namespace wetout
