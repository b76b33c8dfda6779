#include "src/bench/bench.hpp"

#include <algorithm>

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <unistd.h>

#include "mesh/input_error.hpp"
#include "postprocess/write_file.hpp"
#include "solver/parallel/host_share.hpp"
#include "solver/parallel/stopwatch.hpp"
#include "src/bench/model/describe.hpp"
#include "src/bench/probes/probes.hpp"
#include "src/bench/workload.hpp"

namespace wetout {
namespace {

constexpr int bench_format = 1;

/// Those of a family of tests that are asked for, by their own names or by the family's.
std::vector<std::string> chosen(const BenchArguments& arguments, const std::string& family,
                                std::vector<std::string> names) {
  if (arguments.tests.empty() || std::ranges::contains(arguments.tests, family)) return names;
  std::erase_if(names,
                [&](const std::string& name) { return !std::ranges::contains(arguments.tests, name); });
  return names;
}

void check_writable(const std::filesystem::path& path) {
  const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
  std::error_code absent;
  const std::filesystem::file_status there = status(path, absent);
  if ((exists(there) && !is_regular_file(there)) || !std::filesystem::is_directory(folder) ||
      access(folder.c_str(), W_OK) != 0)
    throw InputError(path.string(), "the results cannot be written here. Name another file with -o.");
}

Json notes_on(const Json& file) {
  Json notes = Json::array();
  std::size_t present = 0;
  std::size_t used = 0;
  for (const Json& host : file.at("machine").at("hosts")) present += host.at("gpus").size();
  for (const Json& fill : file.at("fills"))
    used =
        std::max(used, fill.at("plan").at("gpus").get<std::size_t>() * fill.at("copies").get<std::size_t>());
  if (used < present && !file.at("fills").empty()) {
    notes.push_back(
        fmt::format("A GPU is present but was not used: the fills ran on {} of {}. Start a rank for each, "
                    "with --device auto.",
                    used, present));
  }
  if (!file.at("tests").empty()) notes.push_back("These are not official STREAM, HPL or NPB results.");
  return notes;
}

}  // namespace

std::vector<std::string> bench_test_names() {
  std::vector<std::string> names{"fills", "machine"};
  for (const std::vector<std::string>& family : {series_names, probe_groups()}) names.append_range(family);
  return names;
}

void bench(const Communicator& world, const BenchArguments& arguments) {
  constexpr double share_of_probes = 0.3;
  const Stopwatch watch;
  world.fail_together([&] {
    if (world.is_root()) check_writable(arguments.output);
  });
  check_request(world, arguments.plan);
  const double seconds = arguments.seconds > 0 ? arguments.seconds : arguments.quick ? 7 : 44;
  const std::vector<std::string> probes = chosen(arguments, "machine", probe_groups());
  const std::vector<std::string> series = chosen(arguments, "fills", series_names);

  Json file{{"format", bench_format},
            {"kind", "wetout bench"},
            {"label", arguments.label.empty() ? arguments.output.stem().string() : arguments.label},
            {"date", fmt::format("{:%F}", fmt::gmtime(std::time(nullptr)))},
            {"wetout", WETOUT_VERSION},
            {"seconds", 0},
            {"machine", describe_machine(world)},
            {"notes", {}},
            {"tests", Json::array()},
            {"fills", Json::array()}};
  if (!probes.empty()) {
    if (world.is_root()) fmt::print(stderr, "Measuring the machine: {}.\n", fmt::join(probes, ", "));
    const bool wants_gpu = arguments.plan.ranks.empty() ? arguments.plan.device != Device::cpu
                                                        : arguments.plan.ranks.contains("gpu");
    const int threads = arguments.plan.threads > 0 ? arguments.plan.threads : share_host(world).told_threads;
    file["tests"] =
        run_probes(world, {share_of_probes * seconds, probes, arguments.nas_class, wants_gpu, threads});
  }
  if (!series.empty()) {
    if (world.is_root()) fmt::print(stderr, "Filling the standard molds.\n");
    file["fills"] = run_workload(
        world, {seconds - watch.seconds(), arguments.quick, series, arguments.sizes, arguments.plan});
  }
  if (!world.is_root()) return;
  file["notes"] = notes_on(file);
  file["seconds"] = watch.seconds();
  const std::string text = json_text(file, 1);
  replace_file(arguments.output, text);
  fmt::print(arguments.json ? stderr : stdout, "{}Results: {}\n", describe_bench(file),
             arguments.output.string());
  if (arguments.json) fmt::print("{}", text);
  const auto has_failed = [](const Json& figure) { return figure.at("verified") == false; };
  if (std::any_of(file["tests"].begin(), file["tests"].end(), has_failed) ||
      std::any_of(file["fills"].begin(), file["fills"].end(), has_failed))
    throw std::runtime_error(
        "some tests gave wrong results, and are marked in the file. Do not trust this machine or build.");
}

}  // namespace wetout
