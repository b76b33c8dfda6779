#include "src/cli/failure.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <thread>

#include "solver/parallel/communicator.hpp"
#include "solver/parallel/stopwatch.hpp"

namespace wetout {
namespace {

using namespace std::chrono_literals;

constexpr int exit_failed = 1;
constexpr int failure_tag = 1;

/// Allocates nothing.
const char* describe_exception() {
  if (!std::current_exception()) return "wetout met a fault of its own.";
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return "there is not enough memory. Use a coarser mesh, or ranks on more hosts.";
  } catch (const std::exception& error) {
    return error.what();
  }
}

/// The lowest of the ranks that have said that they failed, or `lowest`.
int hear_failures(int lowest) {
  for (int has_come = 1; has_come != 0;) {
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, failure_tag, MPI_COMM_WORLD, &has_come, &status);
    if (has_come == 0) break;
    MPI_Recv(nullptr, 0, MPI_BYTE, status.MPI_SOURCE, failure_tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    lowest = std::min(lowest, status.MPI_SOURCE);
  }
  return lowest;
}

/// Whether this is the first rank to fail, or the lowest of those that fail at about the same time.
bool is_chosen_to_speak(const Communicator& world) {
  if (world.size() == 1) return true;
  if (hear_failures(world.size()) < world.size()) return false;
  for (int other = 0; other < world.size(); ++other) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Isend(nullptr, 0, MPI_BYTE, other, failure_tag, MPI_COMM_WORLD, &request);
    MPI_Request_free(&request);
  }
  int lowest = world.rank();
  for (const Stopwatch watch; watch.seconds() < 0.3; std::this_thread::sleep_for(1ms))
    lowest = hear_failures(lowest);
  return lowest == world.rank();
}

}  // namespace

void fail_all_ranks() {
  static std::atomic<bool> is_failing = false;
  while (is_failing.exchange(true)) pause();  // another thread came first
  int may_call_mpi = 0;
  MPI_Is_thread_main(&may_call_mpi);
  const Communicator world(may_call_mpi != 0 ? MPI_COMM_WORLD : MPI_COMM_SELF);
  if (!is_chosen_to_speak(world)) std::this_thread::sleep_for(10s);  // in case the speaker dies unheard
  std::fprintf(stderr, "error: %s\n", describe_exception());
  std::fflush(nullptr);
  if (world.size() > 1) {
    std::this_thread::sleep_for(50ms);  // for the launcher to pass the message on
    if (const int null = open("/dev/null", O_WRONLY | O_CLOEXEC); null >= 0) dup2(null, STDERR_FILENO);
    MPI_Abort(MPI_COMM_WORLD, exit_failed);
  }
  _exit(exit_failed);  // HDF5 would try again to close a file that it could not write
}

void catch_stray_failures() {
  std::set_terminate(fail_all_ranks);
  std::signal(SIGXFSZ, SIG_IGN);  // a file over the limit is then a failed write
}

}  // namespace wetout
