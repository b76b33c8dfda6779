#pragma once
#include <cuda_runtime.h>

#include <stdexcept>
#include <string>

namespace wetout {

inline void check_cuda(cudaError_t status) {
  if (status != cudaSuccess)
    throw std::runtime_error(std::string("the GPU failed: ") + cudaGetErrorString(status));
}

}  // namespace wetout
