# Machine code for the H100, and portable code that the driver compiles for any other card.
set(CMAKE_CUDA_ARCHITECTURES 75-virtual 90-real CACHE STRING "GPU architectures")
set(CMAKE_CUDA_STANDARD 20) # the newest that nvcc 13.0 has

include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  unset(CMAKE_CUDA_COMPILER CACHE)
  message(FATAL_ERROR "nvcc cannot compile a program. If it refuses this GCC as too new, name an older g++ for it "
                      "in NVCC_CCBIN. To do without the GPU, give -DWETOUT_CUDA=OFF.")
endif()
enable_language(CUDA)
find_package(CUDAToolkit 12 REQUIRED)

# nvcc's own g++ may be older than ours, and its C++ library must not be linked in place of the newer one.
list(FILTER CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES EXCLUDE REGEX "/gcc/")
