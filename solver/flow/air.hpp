#pragma once
#include "solver/flow/balance.hpp"

namespace wetout {

/// A pocket's air is spread over its nodes by this.
WETOUT_HD double air_weight(double room, double pores) { return larger(room, 0.0) + 1e-3 * pores; }

/// Keeps the state's regions: which dry nodes are joined to which vent, and how much air each pocket has
/// as pockets form, split, merge and reach a vent. All calls are collective.
class Air {
 public:
  explicit Air(Workspace& work);

  /// After a step from `start`, or after valves have switched.
  /// @param highest  the most pressure that resin has now, absolute
  void update(double start, double pores, double highest);

  [[nodiscard]] bool has_pockets() const;
  /// Whether all air is at the pressure that it had at the start.
  [[nodiscard]] bool is_uniform() const;

  /// For each owned node, a number for the last sizeable region cut off from the vents that it was in, or
  /// 0; and for each such number, how many nodes the region had.
  struct Traces {
    std::vector<int> of_node;
    std::vector<double> sizes;
  };
  [[nodiscard]] Traces traces() const { return {traces_.download(), trace_sizes_}; }

  void persist(Archive& archive);

 private:
  struct Survey {
    Array<int> region;
    std::vector<Region> regions;
    std::vector<bool> is_sizeable;
    bool traps_more = false;
  };
  /// The regions as they were at a time within the last step.
  Survey survey(double time, double stage, double pores, double highest);
  std::vector<GlobalIndex> label(double time, const RowSet& members, Array<GlobalIndex>& keys);
  void adopt(Survey survey);
  void leave_traces(const std::vector<bool>& is_sizeable);

  Workspace& work_;
  GlobalIndex first_node_;
  std::vector<int> by_pressure_;  ///< the vents, as ports
  double lowest_;                 ///< of all pressures that air can be drawn to
  Array<int> traces_;
  std::vector<double> trace_sizes_{0};
};

}  // namespace wetout
