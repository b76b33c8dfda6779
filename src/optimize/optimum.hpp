#pragma once
#include "src/optimize/confirm.hpp"
#include "src/optimize/ranking.hpp"

namespace wetout::optimize {

struct Optimum {
  std::vector<Trial> trials;  ///< each search's in the order of their forecasts
  Trial best;
  std::string ready;  ///< a case file with its gates and vents

  /// For each place that was tried, the forecast with one of the best gates moved there.
  std::vector<std::pair<Vec3, Ranking::Forecast>> map;
  Model searched;  ///< a node's label is `no_port` where no gate may be
  double pores = 0;
};

/// Refuses what the case leaves no way to do. Throws InputError.
void check_request(const Case& input, const Request& request);

/// Whether sets of gates are ranked with equal flows, and not with equal pressures.
inline bool ranks_as_pumps(const Case& input, const Request& request) {
  return input.process.gates.front().flow_rate && request.objective != Objective::time;
}

/// Each rank has the whole mesh, and takes its share of the solves and the fills. Collective, and the same
/// on all; throws InputError on all.
Optimum find_optimum(const Communicator& comm, Executor& exec, const Case& input, const Mesh& mesh,
                     const Request& request);

}  // namespace wetout::optimize
