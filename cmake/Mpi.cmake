# Finds MPI, and the HDF5 that was built for it. Debian's plain mpicc and h5pcc mean Open MPI's as soon as
# that is installed, so they are asked for by their full names.
find_program(WETOUT_MPICH_COMPILER mpicc.mpich)
set(usual_mpi system)
if(WETOUT_MPICH_COMPILER)
  set(usual_mpi mpich)
endif()
set(WETOUT_MPI ${usual_mpi} CACHE STRING "Debian's mpich or openmpi, or system for the mpicc and h5pcc on PATH")
set_property(CACHE WETOUT_MPI PROPERTY STRINGS mpich openmpi system)

if(DEFINED WETOUT_FOUND_MPI AND NOT WETOUT_MPI STREQUAL WETOUT_FOUND_MPI)
  # FindMPI would keep the libraries that it has found.
  set(asked ${WETOUT_MPI})
  set_property(CACHE WETOUT_MPI PROPERTY VALUE ${WETOUT_FOUND_MPI})
  message(FATAL_ERROR "${PROJECT_BINARY_DIR} is set up for ${WETOUT_MPI}. For ${asked}, use a new build folder.")
endif()
if(WETOUT_MPI MATCHES "^(mpich|openmpi)$")
  find_program(wrapper h5pcc.${WETOUT_MPI} NO_CACHE)
  if(NOT wrapper)
    message(FATAL_ERROR "There is no h5pcc.${WETOUT_MPI}. On Debian, install libhdf5-${WETOUT_MPI}-dev. "
                        "Elsewhere, put mpicc and h5pcc on PATH and give -DWETOUT_MPI=system.")
  endif()
  set(MPI_EXECUTABLE_SUFFIX .${WETOUT_MPI})
  set(HDF5_C_COMPILER_EXECUTABLE ${wrapper} CACHE STRING "HDF5's compiler wrapper")
elseif(NOT WETOUT_MPI STREQUAL system)
  message(FATAL_ERROR "WETOUT_MPI is \"${WETOUT_MPI}\", and must be mpich, openmpi or system.")
endif()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS C CXX)
set(WETOUT_FOUND_MPI ${WETOUT_MPI} CACHE INTERNAL "")

set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 REQUIRED COMPONENTS C)
if(NOT HDF5_IS_PARALLEL)
  message(FATAL_ERROR "wetout needs HDF5 built for MPI; on Debian, install libhdf5-mpich-dev.")
endif()
