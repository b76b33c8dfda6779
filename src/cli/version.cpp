#include "src/cli/version.hpp"

#include <H5public.h>
#include <fmt/format.h>
#include <metis.h>
#include <mpi.h>

#include <algorithm>
#include <array>

namespace wetout {
namespace {

// MPI and HDF5 are asked at run time, as a cluster's modules may have swapped them since the build.

std::string mpi_version() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> buffer{};
  int length = 0;
  MPI_Get_library_version(buffer.data(), &length);
  std::string text = buffer.data();
  text = text.substr(0, text.find_first_of(",\n"));  // the rest tells how it was configured
  std::ranges::replace(text, '\t', ' ');
  return text;
}

std::string hdf5_version() {
  unsigned major = 0, minor = 0, release = 0;
  H5get_libversion(&major, &minor, &release);
  return fmt::format("{}.{}.{}", major, minor, release);
}

}  // namespace

std::string version_text() {
  return fmt::format("wetout {}\nCompiler: {}\nMPI: {}\nLauncher: {}\nHDF5: {}\nMETIS: {}.{}.{}\nCUDA: {}",
                     WETOUT_VERSION, WETOUT_COMPILER, mpi_version(), WETOUT_MPIEXEC, hdf5_version(),
                     METIS_VER_MAJOR, METIS_VER_MINOR, METIS_VER_SUBMINOR, WETOUT_CUDA_BUILD);
}

}  // namespace wetout
