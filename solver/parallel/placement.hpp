#pragma once
#include <memory>
#include <string>

#include "solver/parallel/communicator.hpp"
#include "solver/parallel/executor.hpp"

namespace wetout {

/// This rank's part of the host that it runs on.
struct HostShare {
  int position = 0;  ///< among the ranks on the host
  int cores = 1;     ///< that it may run on
  int threads = 1;   ///< those cores, shared out among the ranks that may run on them too
};

/// Collective.
HostShare share_host(const Communicator& comm);

enum class Device : std::uint8_t { automatic, cpu, gpu };

struct Placement {
  std::unique_ptr<Executor> exec;
  std::string why_not_gpu;  ///< if the choice was left open and fell on the CPU
};

/// Throws InputError unless every rank has a GPU. Collective.
void require_gpus(const Communicator& comm);

/// Makes this rank's executor: all ranks use a GPU, or none does. A host's ranks take its GPUs in turn.
/// Collective.
/// @param nodes  in the whole mesh; a small one is filled before CUDA would have started
Placement place(const Communicator& comm, const HostShare& share, Device device, GlobalIndex nodes);

}  // namespace wetout
