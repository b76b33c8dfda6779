#pragma once
#include "postprocess/json.hpp"
#include "solver/flow/outcome.hpp"
#include "solver/parallel/plan.hpp"

namespace wetout {

inline constexpr int summary_format = 1;

/// How a fill was computed.
struct RunFacts {
  Plan plan;
  std::vector<Spending> spending{};  ///< of each rank that worked
  double imbalance = 0;              ///< in the steps of the fill
  struct Seconds {
    double read = 0, partition = 0, assemble = 0, fill = 0, write = 0, report = 0, total = 0;
  } seconds{};
  std::optional<double> resumed_at{};    ///< the time of the checkpoint that it went on from
  double host_bytes = 0, gpu_bytes = 0;  ///< the peak of the rank that needs most
};

/// What summary.json holds.
Json summarize(const Model& model, const Outcome& outcome, const RunFacts& facts);

}  // namespace wetout
