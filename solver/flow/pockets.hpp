#pragma once
#include "solver/flow/balance.hpp"

namespace wetout {

/// What a region's air does to the equations.
struct AirTerms {
  double level = 0;  ///< the unknown's value in its air
  bool is_pocket = false, is_pinned = false;
  float spill_share = 1;
  float mobility = 1;           ///< of the air in a pocket, over the resin's
  double ground = 0, sink = 0;  ///< of a pocket's node, in a unit of its weight
};

/// A kernel's view of those. It is empty while all air is at the pressure that it had at the start.
struct AirView {
  std::span<const int> region;
  std::span<const AirTerms> terms;

  /// The node must have held air as the step began.
  [[nodiscard]] WETOUT_HD AirTerms at(Index node) const {
    return terms.empty() ? AirTerms{} : terms[region[node]];
  }
};

/// The gas law. A pocket's nodes are unknowns of the solve, joined by the air's far higher conductance and
/// to ground by its compliance, so any number of pockets cost one solve. All calls are collective.
class Pockets {
 public:
  Pockets(Workspace& work, const Extent& extent) : work_(work), extent_(extent) {}

  /// Rates times the viscosity, summed over the pockets.
  struct Flows {
    double shrinking = 0, net = 0, through = 0, conductance = 0;
  };
  /// From the state's pressure. Call it whenever the regions have changed.
  Flows measure(const Balance& balance);
  /// The longest step's span that still follows the sizeable pockets.
  [[nodiscard]] double longest_span() const;
  /// Whether resin on its way to the vents, at this rate, moves a sizeable pocket about as fast as itself.
  [[nodiscard]] bool any_is_swept(double into_vents) const;

  /// @param highest  the most pressure that resin has now, absolute
  void begin(const Phase& phase, double highest);
  /// Shares each pocket's compliance among the nodes that it has now.
  void weigh(const Balance& balance, std::span<const float> runner_values);
  [[nodiscard]] std::span<const float> weights() const { return weights_; }
  /// After a solve. Returns whether the gas law is met.
  bool relinearise(const Balance& balance, std::span<const double> w);
  /// Of all pockets, once the step is taken.
  [[nodiscard]] double volume_after() const;
  void commit();
  void persist(Archive& archive);

  [[nodiscard]] AirView view() const { return {work_.state.region, terms_}; }

 private:
  /// A region during a phase.
  struct Gas {
    double net = 0, through = 0, conductance = 0;  ///< as measured
    double about = 0;         ///< the pressure at the step's end that the law is linear about
    double found = 0;         ///< that pressure by the last solve
    double implicitness = 1;  ///< its weight in the step's mean
    double room = 0;          ///< of the nodes that are still dry, as the step began
    AirTerms terms;
  };
  void upload();

  Workspace& work_;
  const Extent& extent_;
  Phase phase_;
  double highest_ = 0;
  std::vector<Gas> gases_;
  Array<AirTerms> terms_;
  Array<float> weights_;
  bool has_pinned_ = false;
};

}  // namespace wetout
