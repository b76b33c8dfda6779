// `wetout bench` hands over to this program, so that no other command has to load BLAS, cuBLAS and cuSOLVER.
#include "src/bench/bench.hpp"
#include "src/cli/completion.hpp"
#include "src/cli/plan_options.hpp"
#include "src/cli/program.hpp"

namespace {

using namespace wetout;

void add_options(CLI::App& app, BenchArguments& arguments) {
  app.name("wetout bench");
  app.description(
      "Measures this machine on standard molds, and finds out why it is as fast as it is. Start it with "
      "mpiexec -n N, with a rank for each core.");
  app.add_option("-o,--output", arguments.output, "The file to write; default: bench.json")
      ->type_name("FILE");
  app.add_option("--label", arguments.label, "What comparisons call it; default: the file's name");
  app.add_flag("--quick", arguments.quick, "Takes about ten seconds, and not a minute");
  app.add_option("--seconds", arguments.seconds, "About how long to take; more time reaches larger molds")
      ->check(CLI::Range(1.0, 1e5));
  app.add_option("--tests", arguments.tests, "Only these, with commas between")
      ->delimiter(',')
      ->check(CLI::IsMember(bench_test_names()));
  app.add_option("--size", arguments.sizes,
                 "The molds' nodes, whatever time they take; the first is for the sweeps")
      ->delimiter(',')
      ->check(CLI::Range(1e3, 1e8))
      ->type_name("NODES");
  app.add_option("--class", arguments.nas_class, "Of the NAS CG problem")
      ->check(CLI::IsMember({"S", "W", "A", "B", "C"}));
  add_plan_options(app, arguments.plan);
  app.add_flag("--json", arguments.json, "Prints the file's text, alone on standard output");
}

void run_command(const Communicator& comm, int argc, char** argv, const Stopwatch& /*since_start*/) {
  CLI::App app;
  BenchArguments arguments;
  add_options(app, arguments);
  if (parse_command_line(comm, app, argc, argv)) bench(comm, arguments);
}

int complete(std::span<char*> words) try {
  CLI::App app;
  BenchArguments arguments;
  add_options(app, arguments);
  print_completions(app, words);
  return 0;
} catch (const std::exception&) {
  return 1;  // the shell then offers nothing
}

}  // namespace

int main(int argc, char** argv) {
  if (argc > 1 && argv[1] == complete_flag) return complete({argv + 2, argv + argc});
  return run_program(argc, argv, run_command);
}
