#include "solver/parallel/placement.hpp"

#include <sched.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "mesh/input_error.hpp"

namespace wetout {
namespace {

constexpr GlobalIndex fewest_nodes_for_a_gpu = 100'000;

struct Seat {
  std::array<char, MPI_MAX_PROCESSOR_NAME> host{};
  cpu_set_t cores{};
};

/// A container may see every core of its host and yet be allowed the time of only a few.
int cores_in_quota() {
  std::ifstream limit("/sys/fs/cgroup/cpu.max");
  long quota = 0;
  long period = 0;
  return limit >> quota >> period && period > 0 ? static_cast<int>(quota / period) : CPU_SETSIZE;
}

}  // namespace

HostShare share_host(const Communicator& comm) {
  Seat mine;
  int length = 0;
  MPI_Get_processor_name(mine.host.data(), &length);
  sched_getaffinity(0, sizeof(mine.cores), &mine.cores);

  HostShare share;
  int on_host = 0;
  int on_my_cores = 0;
  const std::vector<Seat> seats = comm.gather(mine);
  for (int rank = 0; rank < comm.size(); ++rank) {
    if (seats[rank].host != mine.host) continue;
    if (rank == comm.rank()) share.position = on_host;
    ++on_host;
    cpu_set_t common;
    CPU_AND(&common, &mine.cores, &seats[rank].cores);
    if (CPU_COUNT(&common) > 0) ++on_my_cores;
  }
  const int quota = cores_in_quota();
  share.cores = std::max(1, std::min(CPU_COUNT(&mine.cores), quota));
  share.threads = std::max(1, std::min(share.cores / std::max(on_my_cores, 1), quota / on_host));
  return share;
}

void require_gpus(const Communicator& comm) {
  comm.fail_together([] {
    const GpuSearch gpus = find_gpus();
    if (gpus.count == 0) throw InputError("--device gpu", gpus.why_none + ". Use --device cpu or auto.");
  });
}

Placement place(const Communicator& comm, const HostShare& share, Device device, GlobalIndex nodes) {
  if (device == Device::cpu) return {make_cpu_executor(share.threads), ""};
  if (device == Device::gpu) require_gpus(comm);

  const bool too_small = device == Device::automatic && nodes < fewest_nodes_for_a_gpu && has_gpu_driver();
  const GpuSearch gpus = too_small ? GpuSearch{0, "the mesh is too small to gain from a GPU"} : find_gpus();
  if (!comm.any(gpus.count == 0)) return {make_gpu_executor(share.position % std::max(gpus.count, 1)), ""};
  return {make_cpu_executor(share.threads), gpus.count == 0 ? gpus.why_none : "not every rank has a GPU"};
}

}  // namespace wetout
