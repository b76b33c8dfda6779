#pragma once
#include <filesystem>
#include <functional>

#include "solver/parallel/communicator.hpp"
#include "solver/parallel/executor.hpp"

namespace wetout::test {

/// One CPU thread, or the GPU if WETOUT_TEST_DEVICE is "gpu".
Executor& executor();

inline Communicator alone() { return Communicator(MPI_COMM_SELF); }
inline Communicator world() { return Communicator(MPI_COMM_WORLD); }

/// Runs work on a communicator of the first ranks, while the others wait. Does nothing if there are fewer.
void on_ranks(int ranks, const std::function<void(const Communicator&)>& work);

/// Public meshes that cannot be shipped with the project; it may be absent.
std::filesystem::path shared_folder();

}  // namespace wetout::test
