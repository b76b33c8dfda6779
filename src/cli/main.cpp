#include <unistd.h>

#include <CLI/CLI.hpp>
#include <cstring>
#include <iostream>

#include "mesh/input_error.hpp"
#include "src/cli/check.hpp"
#include "src/cli/compare.hpp"
#include "src/cli/completion.hpp"
#include "src/cli/init.hpp"
#include "src/cli/optimize.hpp"
#include "src/cli/partition.hpp"
#include "src/cli/plan_options.hpp"
#include "src/cli/program.hpp"
#include "src/cli/report.hpp"
#include "src/cli/run.hpp"
#include "src/cli/solve.hpp"
#include "src/cli/stop_signal.hpp"
#include "src/cli/vary.hpp"
#include "src/cli/version.hpp"

namespace {

using namespace wetout;
using namespace std::string_view_literals;

void add_set_option(CLI::App& command, std::vector<std::string>& overrides) {
  command.add_option("--set", overrides, "Changes a key of the case: --set gate.main.pressure=\"3 barg\"")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

void add_job_options(CLI::App& command, JobArguments& arguments) {
  command.add_option("case", arguments.case_file, "The case file")->required()->type_name("CASE.toml");
  command.add_option("-o,--output", arguments.output, "The folder for the results; default: CASE.out")
      ->type_name("DIR");
  add_set_option(command, arguments.overrides);
  command.add_flag("--json", arguments.json, "Prints the result as JSON, alone on standard output");
}

void add_optimize_options(CLI::App& command, OptimizeArguments& arguments) {
  using namespace optimize;
  Request& request = arguments.request;
  add_job_options(command, arguments);
  command.add_option("--gates", request.gates, "How many to place; default: 1")
      ->check(CLI::Range(1, most_gates));
  add_choice<Objective>(command, "--for", objective_names, arguments.objective,
                        "What to make least; default: time, or with a pump pressure");
  command.add_option("--on", request.groups, "A group of the mesh where gates may be; default: anywhere")
      ->type_name("GROUP")
      ->allow_extra_args(false);
  command.add_option("--radius", arguments.radius, "Of each gate; default: the first gate's, or 5 mm")
      ->type_name("LENGTH");
  CLI::Option* vents = command.add_option("--vents", request.vents, "How many to place at most; default: 8")
                           ->check(CLI::Range(1, most_vents));
  command.add_flag("--keep-vents", request.keeps_vents, "Keeps the case's vents, and places none")
      ->excludes(vents);
  add_device_options(command, arguments.plan);
}

void add_partition_options(CLI::App& command, PartitionArguments& arguments) {
  add_job_options(command, arguments);
  command
      .add_option("--parts", arguments.parts,
                  "How many ranks, or subdomains of Schwarz's, to cut the mesh for")
      ->required()
      ->check(CLI::Range(1, Cutting::most_subdomains));
  add_device_options(command, arguments.plan);
  command.add_flag("--no-pictures{false}", arguments.pictures, "Writes nothing");
}

void add_solve_options(CLI::App& command, SolveArguments& arguments) {
  add_job_options(command, arguments);
  command.add_option("--tol", arguments.tolerance, "The relative residual to reach; default: 1e-8");
  add_plan_options(command, arguments.plan);
  CLI::Option* none = command.add_flag("--no-pictures{false}", arguments.pictures, "Writes nothing");
  command
      .add_option("--show", arguments.shown,
                  "The iterations whose error to draw; default: 0 to 23, and 12 later ones")
      ->type_name("FIRST,LAST")
      ->delimiter(',')
      ->expected(1, 2)
      ->allow_extra_args(false)
      ->check(CLI::Range(0, 1'000'000))
      ->excludes(none);
}

void add_run_options(CLI::App& command, RunArguments& arguments) {
  add_job_options(command, arguments);
  add_plan_options(command, arguments.plan);
  command.add_flag("--resume", arguments.resume, "Goes on from the folder's checkpoint, if it has one");
  command
      .add_option(
          "--checkpoint-every", arguments.checkpoint_seconds,
          "The seconds of computing between checkpoints; default: 60, or more if they are slow to write")
      ->type_name("SECONDS")
      ->check(CLI::Range(1e-6, 1e9));
  command.add_flag("--trace", arguments.trace, "Also writes trace.json, a timeline that Perfetto opens");
  command.add_flag("--no-report{false}", arguments.report, "Leaves out report.html and arrival.png");
}

void add_vary_options(CLI::App& command, VaryArguments& arguments) {
  add_job_options(command, arguments);
  command.add_option("--samples", arguments.samples, "How many fills; default: the case's, or 200")
      ->check(CLI::Range(1, Variation::most_samples));
  command.add_option("--seed", arguments.seed, "Of the random numbers; default: the case's, or 1")
      ->check(CLI::Range(std::int64_t{0}, Variation::largest_seed));
  command.add_flag("--resume", arguments.resume, "Goes on with the study in the folder, or extends it");
  add_device_options(command, arguments.plan);
}

void add_report_options(CLI::App& command, ReportArguments& arguments) {
  command.add_option("results", arguments.folders, "The folder of a run, or several to set side by side")
      ->required()
      ->type_name("DIR");
  command
      .add_option("-o,--output", arguments.output,
                  "The folder for the report; default: DIR, or comparison.out for several")
      ->type_name("DIR");
  command.add_option("--measured", arguments.measured, "Arrival times to lay over the simulated ones")
      ->type_name("FILE.csv");
  command.add_flag("--json", arguments.json,
                   "Prints the paths and the differences as JSON, alone on standard output");
}

void add_compare_options(CLI::App& command, CompareArguments& arguments) {
  command.add_option("files", arguments.files, "Files of wetout bench; the others are set against the first")
      ->required()
      ->type_name("FILE.json");
  command
      .add_option("-o,--output", arguments.output, "The folder for machines.html; default: comparison.out")
      ->type_name("DIR");
  command
      .add_option(
          "--what-if", arguments.what_ifs,
          "Asks the model: --what-if gpus=64,nodes=1e8,latency=0.5. The keys are mold, nodes, ranks, "
          "threads, gpus and hosts, and the factors processor, memory, link, network, latency and noise")
      ->type_name("KEY=VALUE,...")
      ->allow_extra_args(false);
  command.add_flag(
      "--check-model", arguments.check_model,
      "Lists the model's error on each fill, and the first file's model against the others' fills");
  command.add_flag("--json", arguments.json, "Prints the comparison as JSON, alone on standard output");
}

void add_check_options(CLI::App& command, CheckArguments& arguments) {
  command.add_option("file", arguments.file, "A mesh, or a case ending in .toml")
      ->required()
      ->type_name("MESH|CASE.toml");
  add_set_option(command, arguments.overrides);
  command.add_flag("--json", arguments.json, "Prints the findings as JSON, alone on standard output");
}

void add_init_options(CLI::App& command, InitArguments& arguments) {
  command.add_option("mesh", arguments.mesh_file, "The mesh file")->required()->type_name("MESH");
  command
      .add_option("-o,--output", arguments.output, "The case file to write; default: MESH, ending in .toml")
      ->type_name("CASE.toml");
  command
      .add_option("--unit", arguments.unit,
                  "Of the mesh's coordinates, such as m, mm or in; default: a guess")
      ->type_name("UNIT");
  command.add_flag("--json", arguments.json, "Prints what was written as JSON, alone on standard output");
}

struct Arguments {
  RunArguments run;
  CheckArguments check;
  InitArguments init;
  ReportArguments report;
  CompareArguments compare;
  PartitionArguments partition;
  SolveArguments solve;
  OptimizeArguments optimize;
  VaryArguments vary;
};

void add_commands(CLI::App& app, Arguments& arguments) {
  app.name("wetout");
  app.description("Predicts how resin fills a composite mold. Start it with mpiexec -n N to use N ranks.");
  app.set_version_flag("--version", version_text, "Names the release and the parts of this build");
  app.require_subcommand(0, 1);
  add_run_options(*app.add_subcommand("run", "Fills the mold of a case"), arguments.run);
  add_check_options(
      *app.add_subcommand("check", "Says what a mesh or a case holds and what is wrong with it"),
      arguments.check);
  add_init_options(*app.add_subcommand("init", "Writes a starter case for a mesh"), arguments.init);
  add_report_options(
      *app.add_subcommand("report", "Makes the report of stored results again, or compares runs"),
      arguments.report);
  add_optimize_options(*app.add_subcommand("optimize", "Places gates and vents"), arguments.optimize);
  add_partition_options(*app.add_subcommand("partition", "Shows a case's subdomains, halos and wet loads"),
                        arguments.partition);
  add_solve_options(*app.add_subcommand("solve", "Studies one cold solve: residuals, condition and errors"),
                    arguments.solve);
  add_vary_options(*app.add_subcommand("vary", "Fills a case many times under its scatter"), arguments.vary);
  add_compare_options(
      *app.add_subcommand("compare", "Sets measured machines side by side, and predicts others"),
      arguments.compare);
  app.add_subcommand("bench", "Measures this machine on standard molds");
}

void run_command(const Communicator& comm, int argc, char** argv, const Stopwatch& since_start) {
  CLI::App app;
  Arguments arguments;
  add_commands(app, arguments);
  if (!parse_command_line(comm, app, argc, argv)) return;
  if (app.got_subcommand("run")) {
    run(comm, arguments.run, since_start);
  } else if (app.got_subcommand("check")) {
    check(comm, arguments.check);
  } else if (app.got_subcommand("init")) {
    init(comm, arguments.init);
  } else if (app.got_subcommand("report")) {
    report(comm, arguments.report);
  } else if (app.got_subcommand("optimize")) {
    optimize_gates(comm, arguments.optimize);
  } else if (app.got_subcommand("partition")) {
    partition(comm, arguments.partition);
  } else if (app.got_subcommand("solve")) {
    solve(comm, arguments.solve);
  } else if (app.got_subcommand("vary")) {
    vary(comm, arguments.vary, since_start);
  } else if (app.got_subcommand("compare")) {
    compare(comm, arguments.compare);
  } else {
    throw InputError("name a command, as in: wetout run CASE.toml. See wetout --help.");
  }
}

/// Becomes the program that measures, which lies beside this one. Returns only if that fails.
int hand_over_to_bench(char** arguments) {
  std::error_code ignored;
  const std::string program =
      std::filesystem::read_symlink("/proc/self/exe", ignored).replace_filename("wetout-bench");
  arguments[0] = const_cast<char*>(program.c_str());
  execv(program.c_str(), arguments);
  std::cerr << "error: " << program << " cannot be started: " << std::strerror(errno)
            << ". Build it with ./dev build.\n";
  return 1;
}

int complete(std::span<char*> words) try {
  if (words.size() > 1 && std::string_view(words.front()) == "bench") {
    words.front() = const_cast<char*>(complete_flag.data());
    return hand_over_to_bench(words.data() - 1);
  }
  CLI::App app;
  Arguments arguments;
  add_commands(app, arguments);
  print_completions(app, words);
  return 0;
} catch (const std::exception&) {
  return 1;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc > 1 && argv[1] == "bench"sv) return hand_over_to_bench(argv + 1);
  if (argc > 1 && argv[1] == complete_flag) return complete({argv + 2, argv + argc});
  if (argc > 1 && (argv[1] == "run"sv || argv[1] == "vary"sv)) defer_stops();
  return run_program(argc, argv, run_command);
}
