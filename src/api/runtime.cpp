#include "src/api/runtime.hpp"

#include <omp.h>
#include <unistd.h>

#include <atomic>
#include <stdexcept>

#include "solver/parallel/finalize.hpp"
#include "src/cli/launcher.hpp"

namespace wetout {
namespace {

std::mutex turns;
std::atomic<pid_t> first_user = 0;
bool started_mpi = false;

bool is_forked() { return first_user != 0 && first_user != getpid(); }

bool has_mpi_ended() {
  int ended = 0;
  MPI_Finalized(&ended);
  return ended != 0;
}

std::unique_lock<std::mutex> wait_for_turn() {
  // A child would wait for ever for its parent's threads.
  if (is_forked()) {
    throw std::runtime_error(
        "wetout cannot compute in a fork of a process where it already has. Start the workers afresh; in "
        "Python, with "
        "multiprocessing.get_context(\"spawn\").");
  }
  first_user = getpid();
  return std::unique_lock(turns);
}

void start_mpi() {
  if (has_mpi_ended())
    throw std::runtime_error("MPI has been finalized, and wetout cannot compute without it.");
  int is_running = 0;
  int level = 0;
  MPI_Initialized(&is_running);
  if (is_running == 0) {
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &level);  // as mpi4py would, which may come later
    started_mpi = true;
  }
  int is_main_thread = 0;
  MPI_Query_thread(&level);
  MPI_Is_thread_main(&is_main_thread);
  if (is_main_thread == 0 && level < MPI_THREAD_SERIALIZED)
    throw std::runtime_error("MPI was started for one thread only, so call wetout from that one.");
}

}  // namespace

ThreadCount::ThreadCount(int threads) : before_(omp_get_max_threads()) {
  if (threads > 0) omp_set_num_threads(threads);
}

ThreadCount::~ThreadCount() { omp_set_num_threads(before_); }

Turn::Turn(int threads) : lock_(wait_for_turn()), threads_(threads) { start_mpi(); }

std::unique_lock<std::mutex> turn_to_tidy() {
  return is_forked() || has_mpi_ended() ? std::unique_lock<std::mutex>() : std::unique_lock(turns);
}

void join_launch() {
  if (foreign_launch(1)) const Turn turn;
}

void end_mpi() {
  if (const std::unique_lock turn = turn_to_tidy(); turn && started_mpi) finalize_together();
}

}  // namespace wetout
