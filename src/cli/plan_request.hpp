#pragma once
#include "solver/parallel/host_share.hpp"
#include "solver/parallel/plan.hpp"

// The devices and threads that a user asks for, on the command line, in C++ or in Python.
namespace wetout {

inline constexpr int most_threads = 1024;

/// Throws InputError.
/// @param threads  0 to share out the cores
PlanRequest plan_request(const std::string& device, int threads, std::string ranks = {});

/// Those of the request, or else of OMP_NUM_THREADS, or else the `usual` ones.
int threads_asked_for(const PlanRequest& request, const HostShare& share, int usual);

}  // namespace wetout
