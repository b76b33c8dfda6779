#include "src/cli/program.hpp"

#include <CLI/CLI.hpp>
#include <chrono>
#include <iostream>
#include <thread>

#include "mesh/input_error.hpp"
#include "solver/parallel/finalize.hpp"
#include "src/cli/failure.hpp"
#include "src/cli/launcher.hpp"
#include "src/cli/stop_signal.hpp"

namespace wetout {
namespace {

constexpr int exit_bad_input = 2;
constexpr int exit_stopped = 3;

int run_on_world(int argc, char** argv, Command command, const Stopwatch& since_start) {
  const Communicator world(MPI_COMM_WORLD);
  if (const std::optional<Launch> launch = foreign_launch(world.size())) {
    if (launch->rank == 0) {
      std::cerr << "error: " << launch->size
                << " processes were started by a launcher of another MPI library, so each would "
                << "run alone.\n  Start wetout with its own library's: " WETOUT_MPIEXEC "\n";
    } else {
      std::this_thread::sleep_for(std::chrono::seconds(2));  // Open MPI kills all once one has failed
    }
    return exit_bad_input;
  }
  try {
    command(world, argc, argv, since_start);
    return 0;
  } catch (const InputError& error) {
    if (world.is_root()) std::cerr << "error: " << error.what() << '\n';
    return exit_bad_input;
  } catch (const Stopped&) {
    return exit_stopped;
  } catch (const std::exception&) {
    fail_all_ranks();
  }
}

}  // namespace

int run_program(int argc, char** argv, Command command) {
  const Stopwatch since_start;
  listen_for_stop_signals();
  int granted = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &granted);
  catch_stray_failures();
  const int status = run_on_world(argc, argv, command, since_start);
  if (status == exit_stopped) insist_on_status(Communicator(MPI_COMM_WORLD), status);
  finalize_together();
  return status;
}

bool parse_command_line(const Communicator& comm, CLI::App& app, int argc, char** argv) {
  try {
    app.parse(argc, argv);
    return true;
  } catch (const CLI::Success& request) {
    if (comm.is_root()) app.exit(request);
    return false;
  } catch (const CLI::ParseError& error) {
    const std::vector<CLI::App*> named = app.get_subcommands();
    const std::string command = named.empty() ? "" : " " + named.front()->get_name();
    throw InputError(std::string(error.what()) + ". See " + app.get_name() + command + " --help.");
  }
}

}  // namespace wetout
