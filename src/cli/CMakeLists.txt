wetout_library(cli
  SOURCES check.cpp compare.cpp completion.cpp failure.cpp findings.cpp init.cpp job.cpp launcher.cpp
          measured_file.cpp optimize.cpp partition.cpp plan_request.cpp program.cpp progress_bar.cpp recorded_fill.cpp
          report.cpp run.cpp solve.cpp starter_case.cpp stop_signal.cpp user_text.cpp vary.cpp
  USES wetout_case wetout_compare wetout_optimize wetout_study wetout_vary CLI11::CLI11
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX)

set_source_files_properties(program.cpp PROPERTIES COMPILE_DEFINITIONS WETOUT_MPIEXEC="${MPIEXEC_EXECUTABLE}")

add_executable(wetout main.cpp operator_new.cpp version.cpp)
target_link_libraries(wetout PRIVATE wetout_cli fmt::fmt HDF5::HDF5 METIS::METIS)
set_target_properties(wetout PROPERTIES EXPORT_NAME program)
wetout_warnings(wetout)

set(cuda_build none)
if(WETOUT_CUDA)
  list(JOIN CMAKE_CUDA_ARCHITECTURES " " architectures)
  set(cuda_build "${CUDAToolkit_VERSION}, for ${architectures}")
endif()
set_property(SOURCE version.cpp PROPERTY COMPILE_DEFINITIONS
  WETOUT_VERSION="${PROJECT_VERSION}" WETOUT_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
  WETOUT_MPIEXEC="${MPIEXEC_EXECUTABLE}" WETOUT_CUDA_BUILD="${cuda_build}")
