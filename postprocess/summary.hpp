#pragma once
#include <string>

#include "solver/flow/outcome.hpp"

namespace wetout {

/// How a fill was computed.
struct RunFacts {
  int ranks = 1;
  int threads = 1;
  bool on_gpu = false;
  struct Seconds {
    double read = 0, partition = 0, assemble = 0, fill = 0, write = 0, total = 0;
  } seconds;
  double host_bytes = 0, gpu_bytes = 0;  ///< the peak of the rank that needs most
};

/// The text of summary.json.
std::string summary_json(const Model& model, const Outcome& outcome, const RunFacts& facts);

}  // namespace wetout
