#pragma once
#include <cusparse.h>

#include <stdexcept>
#include <string>

#include "solver/parallel/cuda_check.hpp"

namespace wetout {

inline void check_cusparse(cusparseStatus_t status) {
  if (status == CUSPARSE_STATUS_ALLOC_FAILED) fail_on_gpu(cudaErrorMemoryAllocation);
  if (status != CUSPARSE_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cuSPARSE failed: ") + cusparseGetErrorString(status));
}

}  // namespace wetout
