#pragma once
#include <cusparse.h>

#include <stdexcept>
#include <string>

namespace wetout {

inline void check_cusparse(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cuSPARSE failed: ") + cusparseGetErrorString(status));
}

}  // namespace wetout
