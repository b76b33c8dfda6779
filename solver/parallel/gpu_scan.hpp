#pragma once
#include <cuda_runtime.h>

#include <cstdint>
#include <span>

namespace wetout {

/// CUB's exclusive sum, in place. With no scratch memory it only sets how much it needs.
cudaError_t scan_on_gpu(void* scratch, std::size_t& scratch_bytes, std::span<std::int64_t> values,
                        cudaStream_t stream);

}  // namespace wetout
