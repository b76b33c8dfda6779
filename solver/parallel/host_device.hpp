#pragma once
#include <atomic>
#include <bit>
#include <cstdint>

#ifdef __CUDACC__
#define WETOUT_HD __host__ __device__ __forceinline__
#else
#define WETOUT_HD [[gnu::always_inline]] inline
#endif

// Before a short loop of fixed length. Unrolled, g++ would leave it in scalar registers.
#if defined(__CUDACC__) || defined(__clang__)
#define WETOUT_SIMD
#else
#define WETOUT_SIMD _Pragma("GCC unroll 1")
#endif

// The few operations that are spelled differently on the two sides. Kernels use atomics only on
// integers, and only where the order of arrival cannot change a result.
namespace wetout {

/// Reads what other threads may be writing.
template <class T>
WETOUT_HD T atomic_read(T& source) {
#ifdef __CUDA_ARCH__
  return *static_cast<volatile T*>(&source);
#else
  return std::atomic_ref(source).load(std::memory_order_relaxed);
#endif
}

/// Stores `value` if it is less than the target.
WETOUT_HD void atomic_lower(std::int64_t& target, std::int64_t value) {
#ifdef __CUDA_ARCH__
  if (value < target) atomicMin(reinterpret_cast<long long*>(&target), value);
#else
  std::int64_t seen = atomic_read(target);
  while (value < seen && !std::atomic_ref(target).compare_exchange_weak(seen, value)) {
  }
#endif
}

/// Returns the value before the addition.
WETOUT_HD std::int32_t atomic_add(std::int32_t& target, std::int32_t amount) {
#ifdef __CUDA_ARCH__
  return atomicAdd(&target, amount);
#else
  return std::atomic_ref(target).fetch_add(amount, std::memory_order_relaxed);
#endif
}

WETOUT_HD void atomic_add(std::int64_t& target, std::int64_t amount) {
#ifdef __CUDA_ARCH__
  atomicAdd(reinterpret_cast<unsigned long long*>(&target), static_cast<unsigned long long>(amount));
#else
  std::atomic_ref(target).fetch_add(amount, std::memory_order_relaxed);
#endif
}

/// Stores `value` if the target equals `expected`; returns what the target held.
WETOUT_HD std::int32_t atomic_replace(std::int32_t& target, std::int32_t expected, std::int32_t value) {
#ifdef __CUDA_ARCH__
  return atomicCAS(&target, expected, value);
#else
  std::atomic_ref(target).compare_exchange_strong(expected, value, std::memory_order_relaxed);
  return expected;
#endif
}

WETOUT_HD void atomic_flip(std::uint32_t& target, std::uint32_t bits, bool on) {
#ifdef __CUDA_ARCH__
  if (((target & bits) != 0) == on) return;
  on ? atomicOr(&target, bits) : atomicAnd(&target, ~bits);
#else
  const std::atomic_ref word(target);
  if (((word.load(std::memory_order_relaxed) & bits) != 0) == on) return;
  on ? word.fetch_or(bits, std::memory_order_relaxed) : word.fetch_and(~bits, std::memory_order_relaxed);
#endif
}

WETOUT_HD int count_bits(std::uint32_t word) {
#ifdef __CUDA_ARCH__
  return __popc(word);
#else
  return std::popcount(word);
#endif
}

WETOUT_HD int lowest_bit(std::uint32_t word) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(word)) - 1;
#else
  return std::countr_zero(word);
#endif
}

/// Unlike fmax, one instruction on both sides; unlike std::max, no reference to a host constant.
template <class T>
WETOUT_HD T larger(T a, T b) {
  return a > b ? a : b;
}

template <class T>
WETOUT_HD T smaller(T a, T b) {
  return a < b ? a : b;
}

/// A thread's own copy of a kernel. One that has `prepare()` reads there, once, what all its rows share.
template <class Kernel>
WETOUT_HD Kernel prepared(Kernel kernel) {
  if constexpr (requires { kernel.prepare(); }) kernel.prepare();
  return kernel;
}

/// Stores a reduction's sum. A kernel that has `conclude()` then goes on with it, which saves a launch.
template <class Kernel, class Result>
WETOUT_HD void store_sum(const Kernel& kernel, Result sum, Result* result) {
  *result = sum;
  if constexpr (requires { kernel.conclude(); }) kernel.conclude();
}

}  // namespace wetout
