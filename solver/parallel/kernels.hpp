#pragma once
// Launches kernels. A kernel is a small struct of spans and numbers with a WETOUT_HD call operator.
// A file that includes this must be among its library's KERNELS in CMake.
#include <type_traits>

#include "solver/parallel/launch_cpu.hpp"
#include "solver/parallel/reduction.hpp"
#ifdef __CUDACC__
#include "solver/parallel/launch_gpu.hpp"
#endif

namespace wetout {

/// Calls `kernel(row)` for each row.
template <class Kernel>
void for_each(Executor& exec, Rows rows, const Kernel& kernel) {
  if (rows.begin >= rows.end) return;
#ifdef __CUDACC__
  if (exec.is_gpu()) return gpu::for_each(exec.launcher(), rows, kernel);
#endif
  cpu::for_each(exec.launcher(), rows, cpu::slices_in_a_chunk, kernel);
}

template <class Kernel>
using ResultOf = std::invoke_result_t<Kernel, Index>;

/// Adds up `kernel(row)` into `*result`, which is in the executor's memory. The order of the additions
/// is fixed, so a run repeats exactly, and on a CPU for any number of threads.
template <class Kernel>
void reduce_into(Executor& exec, Rows rows, const Kernel& kernel, ResultOf<Kernel>* result) {
  static_assert(sizeof(*result) <= Executor::result_size);
#ifdef __CUDACC__
  if (exec.is_gpu()) return gpu::reduce(exec.launcher(), rows, kernel, result);
#endif
  cpu::reduce(exec.launcher(), rows, kernel, result);
}

/// Waits for the sum of `kernel(row)` on this rank.
template <class Kernel>
ResultOf<Kernel> reduce(Executor& exec, Rows rows, const Kernel& kernel) {
  auto* result = static_cast<ResultOf<Kernel>*>(exec.launcher().result);
  reduce_into(exec, rows, kernel, result);
  exec.synchronize();
  return *result;
}

template <class From, class To = From>
struct Copy {
  std::span<const From> from;
  std::span<To> to;

  WETOUT_HD void operator()(Index row) const { to[row] = from[row]; }
};

/// `to = keep * to + factor * from`.
template <class T>
struct Blend {
  T keep, factor;
  std::span<const T> from;
  std::span<T> to;

  WETOUT_HD void operator()(Index row) const { to[row] = keep * to[row] + factor * from[row]; }
};

/// A kernel in lanes, done by one thread.
template <class Kernel>
struct InOneLane : Kernel {
  WETOUT_HD auto operator()(Index row) const { return this->finish(row, this->part(row, Lane{})); }
};

/// For rows so long and so few that a thread for each would leave a GPU idle: adds up
/// `kernel.part(row, lane)` over up to 32 lanes, then calls `kernel.finish(row, sum)`.
template <class Kernel>
void for_each_in_lanes(Executor& exec, Rows rows, int lanes, const Kernel& kernel) {
  if (rows.begin >= rows.end) return;
#ifdef __CUDACC__
  if (exec.is_gpu() && lanes > 1) return gpu::for_each_in_lanes(exec.launcher(), rows, lanes, kernel);
  if (exec.is_gpu()) return gpu::for_each(exec.launcher(), rows, InOneLane<Kernel>{kernel});
#endif
  cpu::for_each(exec.launcher(), rows, cpu::slices_in_a_chunk / lanes, InOneLane<Kernel>{kernel});
}

}  // namespace wetout
