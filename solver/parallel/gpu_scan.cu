#include <cub/device/device_scan.cuh>

#include "solver/parallel/gpu_scan.hpp"

namespace wetout {

cudaError_t scan_on_gpu(void* scratch, std::size_t& scratch_bytes, std::span<std::int64_t> values,
                        cudaStream_t stream) {
  return cub::DeviceScan::ExclusiveSum(scratch, scratch_bytes, values.data(), static_cast<int>(values.size()),
                                       stream);
}

}  // namespace wetout
