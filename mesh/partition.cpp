#include "mesh/partition.hpp"

#include <metis.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <new>
#include <numeric>
#include <stdexcept>

namespace wetout {
namespace {

/// METIS reports its errors to itself by these signals. It puts the handlers back with System V's `signal`,
/// after which they would run only once, and without their flags.
class KeptSignalActions {
 public:
  KeptSignalActions() {
    for (Kept& kept : kept_) sigaction(kept.signal, nullptr, &kept.action);
  }
  KeptSignalActions(const KeptSignalActions&) = delete;
  KeptSignalActions& operator=(const KeptSignalActions&) = delete;
  ~KeptSignalActions() {
    for (const Kept& kept : kept_) sigaction(kept.signal, &kept.action, nullptr);
  }

 private:
  struct Kept {
    int signal;
    struct sigaction action;
  };
  std::array<Kept, 2> kept_{{{SIGTERM, {}}, {SIGABRT, {}}}};
};

/// A tiny share is raised, since METIS complains on standard output when it has no cluster left for a part.
std::vector<real_t> targets_for(std::span<const double> shares, Index clusters) {
  const double least =
      std::accumulate(shares.begin(), shares.end(), 0.0) * fewest_clusters_in_a_part / clusters;
  double total = 0;
  for (const double share : shares) total += std::max(share, least);
  std::vector<real_t> targets;
  for (const double share : shares) targets.push_back(static_cast<real_t>(std::max(share, least) / total));
  return targets;
}

/// METIS adds the weights up in 32 bits.
void scale_to_fit(std::vector<Index>& weights) {
  const auto divisor =
      static_cast<Index>(1 + (std::accumulate(weights.begin(), weights.end(), std::int64_t{0}) >> 29));
  for (Index& weight : weights) weight = 1 + (weight - 1) / divisor;
}

}  // namespace

std::vector<int> partition_clusters(const ClusterGraph& graph, std::span<const double> shares,
                                    std::vector<Index> weights, bool wants_round_parts) {
  idx_t clusters = graph.size();
  idx_t parts = std::min(count(shares), clusters / fewest_clusters_in_a_part);
  std::vector<idx_t> part_of(clusters, 0);
  if (parts <= 1) return part_of;  // METIS fails when asked for one part

  std::vector<real_t> targets = targets_for(shares.first(parts), clusters);
  scale_to_fit(weights);
  ClusterGraph copy = graph;  // METIS takes nothing as const
  idx_t constraints = 1;
  idx_t cut = 0;
  const auto method = wants_round_parts ? METIS_PartGraphKway : METIS_PartGraphRecursive;
  const KeptSignalActions kept;
  const int status =
      method(&clusters, &constraints, copy.offsets.data(), copy.neighbours.data(), weights.data(), nullptr,
             copy.contacts.data(), &parts, targets.data(), nullptr, nullptr, &cut, part_of.data());
  if (status == METIS_ERROR_MEMORY) throw std::bad_alloc();
  if (status != METIS_OK) {
    throw std::runtime_error(
        "METIS failed, or was stopped by SIGTERM, while it cut the mesh. If it fails again, set "
        "solver.partitioner = \"bisection\".");
  }
  return part_of;
}

}  // namespace wetout
