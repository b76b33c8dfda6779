#include "solver/parallel/host_share.hpp"

#include <omp.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <fstream>

namespace wetout {
namespace {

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

std::size_t processor_model() {
  std::ifstream listing("/proc/cpuinfo");
  std::string line;
  while (std::getline(listing, line) && !line.starts_with("model name") && !line.starts_with("CPU part")) {
  }
  return std::hash<std::string>{}(line);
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
    if (on_host++ == 0) share.host = rank;
    cpu_set_t common;
    CPU_AND(&common, &mine.cores, &seats[rank].cores);
    if (CPU_COUNT(&common) > 0) ++on_my_cores;
  }
  const int quota = cores_in_quota();
  share.cores = std::max(1, std::min(CPU_COUNT(&mine.cores), quota));
  share.threads = std::max(1, std::min(share.cores / std::max(on_my_cores, 1), quota / std::max(on_host, 1)));
  static const int told =
      std::getenv("OMP_NUM_THREADS") == nullptr ? 0 : omp_get_max_threads();  // before we set any
  share.told_threads = std::min(told, share.cores);
  if (on_host < comm.size()) share.processor = processor_model();
  return share;
}

}  // namespace wetout
