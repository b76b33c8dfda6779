#include "src/cli/launcher.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <utility>

namespace wetout {
namespace {

int from_environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? 0 : static_cast<int>(std::strtol(value, nullptr, 10));
}

}  // namespace

std::optional<Launch> foreign_launch(int ranks_that_mpi_sees) {
  // Open MPI; MPICH and its descendants; Slurm's srun. An mpiexec inside an srun has the last word.
  constexpr std::array<std::pair<const char*, const char*>, 3> launchers{
      {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
       {"PMI_RANK", "PMI_SIZE"},
       {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}}};
  if (ranks_that_mpi_sees > 1) return std::nullopt;
  for (const auto& [rank, size] : launchers) {
    if (from_environment(size) == 1) break;
    if (from_environment(size) > 1) return Launch{from_environment(rank), from_environment(size)};
  }
  return std::nullopt;
}

void insist_on_status(const Communicator& world, int status) {
  using namespace std::chrono_literals;
  const int launcher = from_environment("PMI_FD");
  std::fflush(nullptr);
  if (!world.any(launcher > 0 && from_environment("MPI_LOCALNRANKS") > 0)) return;
  std::this_thread::sleep_for(50ms);  // for it to pass the last words on
  // What MPI_Abort sends, but not for a lone rank, and not without a complaint.
  if (world.is_root()) dprintf(launcher, "cmd=abort exitcode=%d\n", status);
  std::this_thread::sleep_for(5s);
}

}  // namespace wetout
