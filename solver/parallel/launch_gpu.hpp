#pragma once
#include <cstring>

#include "solver/parallel/cuda_check.hpp"
#include "solver/parallel/row_set.hpp"

// A warp takes a slice at a time, and over a set the grid is only as large as the GPU holds at once. So a
// launch is the same however many rows are in a set, which is what lets a graph be recorded once.
namespace wetout::gpu {

inline constexpr int warps_in_a_block = 8;
inline constexpr unsigned whole_warp = ~0U;

/// Calls `visit(row, is_member)` with a whole warp, for this worker's slices that have any member.
/// Where all are whole, `Together` of them go by with no branch between, so that their loads overlap.
template <int Together = 1, class Visit>
__device__ __forceinline__ void visit_slices(Rows rows, Index worker, Index workers, Visit visit) {
  const Index end = slices_for(rows.end);
  for (Index first = rows.begin / slice_height + worker; first < end; first += slice_height * workers) {
    const Index mine = first + static_cast<Index>(threadIdx.x) * workers;
    const std::uint32_t word = mine < end ? rows.in_slice(mine) : 0;
    const auto row_of = [&](int turn) {
      return (first + turn * workers) * slice_height + static_cast<Index>(threadIdx.x);
    };
    unsigned left = __ballot_sync(whole_warp, word != 0);
    if constexpr (Together > 1) {
      const bool are_whole = __ballot_sync(whole_warp, word == ~0U) == left;
      while (are_whole && __popc(left) >= Together) {
#pragma unroll
        for (int i = 0; i < Together; ++i, left &= left - 1) visit(row_of(lowest_bit(left)), true);
      }
    }
    for (; left != 0; left &= left - 1) {
      const int turn = lowest_bit(left);
      const bool is_member = (__shfl_sync(whole_warp, word, turn) >> threadIdx.x & 1U) != 0;
      visit(row_of(turn), is_member);
    }
  }
}

template <int Together = 1, class Visit>
__device__ __forceinline__ void visit_rows(Rows rows, Visit visit) {
  visit_slices<Together>(rows, blockIdx.x * warps_in_a_block + threadIdx.y, gridDim.x * warps_in_a_block,
                         [&](Index row, bool is_member) {
                           if (is_member) visit(row);
                         });
}

/// The sum over a block, in its first thread.
template <class T>
__device__ T sum_over_block(T value) {
  constexpr int words = (sizeof(T) + 3) / 4;
  __shared__ int of_warps[warps_in_a_block][words];
  int bits[words] = {};
  for (int distance = slice_height / 2; distance > 0; distance /= 2) {
    memcpy(bits, &value, sizeof(T));
    for (int& word : bits) word = __shfl_down_sync(whole_warp, word, distance);
    T other;
    memcpy(&other, bits, sizeof(T));
    value = value + other;
  }
  if (threadIdx.x == 0) memcpy(of_warps[threadIdx.y], &value, sizeof(T));
  __syncthreads();
  if (threadIdx.x == 0 && threadIdx.y == 0) {
    for (int warp = 1; warp < warps_in_a_block; ++warp) {
      T other;
      memcpy(&other, of_warps[warp], sizeof(T));
      value = value + other;
    }
  }
  return value;
}

template <class Kernel>
__global__ void __launch_bounds__(slice_height* warps_in_a_block) each_row(Rows rows, Kernel kernel) {
  visit_rows(rows, prepared(kernel));
}

/// `atomicInc`, which also publishes this thread's writes and sees those of the threads counted before it.
/// A pair of fences would cost a microsecond more.
__device__ __forceinline__ unsigned count_in(unsigned* counter, unsigned last) {
  unsigned before = 0;
  asm volatile("atom.acq_rel.gpu.inc.u32 %0, [%1], %2;" : "=r"(before) : "l"(counter), "r"(last) : "memory");
  return before;
}

/// The block that finishes last adds up all blocks' results, in their order.
template <class Kernel, class Result>
__global__ void __launch_bounds__(slice_height* warps_in_a_block)
    sum_of_rows(Rows rows, Kernel kernel, Result* partials, unsigned* finished, Result* result) {
  const Kernel own = prepared(kernel);
  Result sum{};
  // A kernel of two arrays, such as a dot product, would have too few loads under way.
  visit_rows<sizeof(Kernel) <= 2 * sizeof(std::span<float>) ? 4 : 1>(
      rows, [&](Index row) { sum = sum + own(row); });
  sum = sum_over_block(sum);

  const unsigned thread = threadIdx.y * slice_height + threadIdx.x;
  bool is_last = false;
  if (thread == 0) {
    partials[blockIdx.x] = sum;
    is_last = count_in(finished, gridDim.x - 1) == gridDim.x - 1;
  }
  if (__syncthreads_or(is_last) == 0) return;
  // The whole GPU waits for this, so a thread has all its loads under way at once.
  constexpr unsigned threads = slice_height * warps_in_a_block;
  constexpr unsigned batch = sizeof(Result) <= 16 ? 5 : 1;
  sum = Result{};
  for (unsigned first = thread; first < gridDim.x; first += batch * threads) {
    Result some[batch];
    for (unsigned i = 0; i < batch; ++i)
      some[i] = first + i * threads < gridDim.x ? partials[first + i * threads] : Result{};
    for (const Result& one : some) sum = sum + one;
  }
  sum = sum_over_block(sum);
  if (thread == 0) store_sum(kernel, sum, result);
}

/// A block takes a slice, and each of its warps is one lane of all the slice's rows.
template <class Kernel>
__global__ void __launch_bounds__(slice_height* slice_height) each_row_in_lanes(Rows rows, Kernel kernel) {
  __shared__ float parts[slice_height][slice_height];
  const Lane lane{static_cast<Index>(threadIdx.y), static_cast<Index>(blockDim.y)};
  visit_slices(rows, blockIdx.x, gridDim.x, [&](Index row, bool is_member) {
    if (is_member) parts[lane.index][threadIdx.x] = kernel.part(row, lane);
    __syncthreads();
    if (is_member && lane.index == 0) {
      float sum = 0;
      for (Index other = 0; other < lane.count; ++other) sum += parts[other][threadIdx.x];
      kernel.finish(row, sum);
    }
    __syncthreads();
  });
}

/// Launches `Function` in blocks of `warps` warps, each block taking `slices_in_a_block` at a time.
template <auto Function, class... Arguments>
void launch(const Executor::Launcher& launcher, Rows rows, int warps, Index slices_in_a_block,
            const Arguments&... arguments) {
  thread_local int resident_blocks[slice_height + 1] = {};
  int& resident = resident_blocks[warps];
  if (resident == 0) {
    check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, Function, warps * slice_height, 0));
  }
  const Index slices = slices_for(rows.end) - rows.begin / slice_height;
  const Index blocks =
      smaller((slices + slices_in_a_block - 1) / slices_in_a_block, resident * launcher.workers);
  Function<<<larger(blocks, 1), dim3(slice_height, warps), 0, static_cast<cudaStream_t>(launcher.stream)>>>(
      rows, arguments...);
  check_cuda(cudaGetLastError());
}

template <class Kernel>
void for_each(const Executor::Launcher& launcher, Rows rows, const Kernel& kernel) {
  if (rows.set != nullptr)
    return launch<each_row<Kernel>>(launcher, rows, warps_in_a_block, warps_in_a_block, kernel);
  // Over a plain range, a warp for every slice reaches 6% more bandwidth.
  const Index slices = slices_for(rows.end) - rows.begin / slice_height;
  each_row<<<(slices + warps_in_a_block - 1) / warps_in_a_block, dim3(slice_height, warps_in_a_block), 0,
             static_cast<cudaStream_t>(launcher.stream)>>>(rows, kernel);
  check_cuda(cudaGetLastError());
}

template <class Kernel, class Result>
void reduce(const Executor::Launcher& launcher, Rows rows, const Kernel& kernel, Result* result) {
  launch<sum_of_rows<Kernel, Result>>(launcher, rows, warps_in_a_block, warps_in_a_block, kernel,
                                      static_cast<Result*>(launcher.partials), launcher.finished, result);
}

template <class Kernel>
void for_each_in_lanes(const Executor::Launcher& launcher, Rows rows, int lanes, const Kernel& kernel) {
  launch<each_row_in_lanes<Kernel>>(launcher, rows, lanes, 1, kernel);
}

}  // namespace wetout::gpu
