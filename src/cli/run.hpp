#pragma once
#include "src/cli/job.hpp"

namespace wetout {

struct RunArguments : JobArguments {
  bool trace = false;
  bool report = true;
  bool resume = false;
  double checkpoint_seconds = 0;  ///< between checkpoints; zero for the default
};

/// `wetout run`. Collective; an InputError is thrown on all ranks, and so is Stopped.
void run(const Communicator& comm, const RunArguments& arguments, const Stopwatch& since_start);

}  // namespace wetout
