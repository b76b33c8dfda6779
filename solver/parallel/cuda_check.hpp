#pragma once
#include <cuda_runtime.h>

namespace wetout {

/// Throws the failure in the user's words, with its cure if it has one.
[[noreturn]] void fail_on_gpu(cudaError_t status);

inline void check_cuda(cudaError_t status) {
  if (status != cudaSuccess) fail_on_gpu(status);
}

}  // namespace wetout
