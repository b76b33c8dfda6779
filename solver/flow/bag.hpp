#pragma once
#include "solver/flow/balance.hpp"
#include "solver/flow/compaction.hpp"

namespace wetout {

/// What a bag does to the equations, made linear about some pressures. All is empty in a rigid mold.
struct Swell {
  std::span<const float> root;    ///< of the factor on a node's conductances in the plane
  std::span<const float> upward;  ///< the factor on its link to the next node, if that is above it
  std::span<const float> slope;   ///< a node's pores will be `excess + slope * pressure` more than they are
  std::span<const double> excess;

  [[nodiscard]] WETOUT_HD float factor(Index row, Index other) const {
    if (root.empty()) return 1;
    const Index lower = smaller(row, other);
    const bool is_link =
        larger(row, other) == lower + 1 && lower < static_cast<Index>(upward.size()) && upward[lower] > 0;
    return is_link ? upward[lower] : root[row] * root[other];
  }
};

/// Under a bag the fabric carries what the resin does not of the bag's pressure, and swells as that falls.
/// A step is backward Euler's, with its mean pressure. All calls are collective.
class Bag {
 public:
  /// Compacts the mold.
  explicit Bag(Workspace& work);

  /// @param x  pressures times `scale`
  void linearise(std::span<const double> x, double scale);
  [[nodiscard]] Swell swell() const { return {root_, upward_, slope_, excess_}; }

  struct Growth {
    double net = 0, gross = 0;
    WETOUT_HD Growth operator+(Growth other) const { return {net + other.net, gross + other.gross}; }
  };
  /// Changes the pores as the step's equations had it.
  Growth commit(std::span<const double> w, double span);

  [[nodiscard]] const CompactionLaws& laws() const { return laws_; }
  void persist(Archive& archive);

 private:
  Workspace& work_;
  CompactionLaws laws_;
  Array<Compacted> tables_;
  Array<int> law_;
  Array<double> given_, swollen_;  ///< the fabric's pores, as the case gives them and now
  Array<float> root_, upward_, slope_;
  Array<double> excess_;
};

}  // namespace wetout
