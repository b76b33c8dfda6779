#pragma once
#include <optional>

#include "solver/parallel/communicator.hpp"

namespace wetout {

/// What the program that started this process says of it.
struct Launch {
  int rank = 0;
  int size = 1;
};

/// A launch of several processes that our MPI library knows nothing of, as one by another library's
/// mpiexec is. Each of them would take itself for the only rank, and all would write the same files.
std::optional<Launch> foreign_launch(int ranks_that_mpi_sees);

/// Once MPICH's mpiexec has passed a signal on, it may forget the ranks' exit statuses and return 0. This has
/// it end the job with that status; under other launchers it does nothing. Collective.
void insist_on_status(const Communicator& world, int status);

}  // namespace wetout
