#pragma once
#include <mutex>

// What the threads, forks and other MPI users of a program that calls us ask of us, in C++ or in Python.
namespace wetout {

/// Gives this thread's parallel loops that many threads while it lives. Other modules may share our OpenMP.
class ThreadCount {
 public:
  explicit ThreadCount(int threads);
  ThreadCount(const ThreadCount&) = delete;
  ThreadCount& operator=(const ThreadCount&) = delete;
  ~ThreadCount();

 private:
  int before_;
};

/// The right to call MPI and HDF5, which one thread has at a time. The first one starts MPI, unless another
/// module has. Throws std::runtime_error where MPI is not to be had. Python must let go of the GIL first.
class Turn {
 public:
  /// @param threads  0 to leave their number as it is
  explicit Turn(int threads = 0);

 private:
  std::unique_lock<std::mutex> lock_;
  ThreadCount threads_;
};

/// A turn for destructors. The lock is empty after a fork, and once MPI has ended.
[[nodiscard]] std::unique_lock<std::mutex> turn_to_tidy();

/// Starts MPI at once if a launcher has started several processes: each must join, also one that fills
/// nothing.
void join_launch();

/// Ends MPI if we started it.
void end_mpi();

}  // namespace wetout
