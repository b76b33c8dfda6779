#pragma once
#include <optional>

namespace wetout {

/// What the program that started this process says of it.
struct Launch {
  int rank = 0;
  int size = 1;
};

/// A launch of several processes that our MPI library knows nothing of, as one by another library's
/// mpiexec is. Each of them would take itself for the only rank, and all would write the same files.
std::optional<Launch> foreign_launch(int ranks_that_mpi_sees);

}  // namespace wetout
