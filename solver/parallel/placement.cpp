#include "solver/parallel/placement.hpp"

#include <sched.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "mesh/input_error.hpp"

namespace wetout {
namespace {

constexpr GlobalIndex fewest_nodes_for_a_gpu = 20'000;

using HostName = std::array<char, MPI_MAX_PROCESSOR_NAME>;

HostName host_name() {
  HostName name{};
  int length = 0;
  MPI_Get_processor_name(name.data(), &length);
  return name;
}

struct Seat {
  HostName host = host_name();
  cpu_set_t cores{};
};

/// Whether two ranks have chosen the same GPU. Numbers would not tell: a launcher may show each its own as 0.
bool any_is_shared(const Communicator& comm, const std::string& address) {
  const std::size_t mine = std::hash<std::string>{}(host_name().data() + address);
  return comm.any(std::ranges::count(comm.gather(mine), mine) > 1);
}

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
    if (gpus.addresses.empty())
      throw InputError("--device gpu", gpus.why_none + ". Use --device cpu or auto.");
  });
}

Placement place(const Communicator& comm, const HostShare& share, Device device, GlobalIndex nodes) {
  if (device == Device::cpu) return {make_cpu_executor(share.threads), ""};
  const bool is_open = device == Device::automatic;
  if (!is_open) require_gpus(comm);

  const bool too_small = is_open && nodes < fewest_nodes_for_a_gpu && has_gpu_driver();
  const GpuSearch gpus = too_small ? GpuSearch{{}, "the mesh is too small to gain from a GPU"} : find_gpus();
  if (comm.any(gpus.addresses.empty())) {
    return {make_cpu_executor(share.threads),
            gpus.addresses.empty() ? gpus.why_none : "not every rank has a GPU"};
  }
  const int mine = share.position % count(gpus.addresses);
  if (is_open && any_is_shared(comm, gpus.addresses[mine])) {
    return {make_cpu_executor(share.threads),
            "ranks would share a GPU, which is slower; start one rank for each GPU"};
  }
  return {make_gpu_executor(mine), ""};
}

}  // namespace wetout
