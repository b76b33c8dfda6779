#pragma once
#include "solver/flow/front.hpp"

namespace wetout {

/// The gates' pressures. One behind a pump or a hose depends on what flows. Such a gate is held in every
/// solve like any other; the mold's response to its pressure is solved for once a step, and a multiple of
/// that is added to each answer. All calls are collective.
class Gates {
 public:
  Gates(Workspace& work, Equations& equations, Front& front);

  /// The unknown's value at each port in that phase; for a coupled gate, a guess.
  [[nodiscard]] std::vector<double> begin(const Phase& phase);
  /// Solves for the responses, with the matrix of a moment.
  void respond();
  /// Makes a solve's answer meet the coupled gates' conditions. Returns whether that changed it little.
  bool correct(std::span<double> x);
  void commit();
  void persist(Archive& archive);

  [[nodiscard]] bool any_coupled() const { return !coupled_.empty(); }
  /// The largest difference that the open gates make to the air's pressure at the start, at any height.
  [[nodiscard]] double drive() const;
  /// Absolute, at the gate's lowest node.
  [[nodiscard]] double pressure_of(int gate) const;

 private:
  struct Coupled {
    int gate;
    Array<double> response;
    double given = 0;  ///< by the end of the step under way
    bool is_limited = false;
  };
  /// The value of its pot, or its pump's limit.
  [[nodiscard]] double source_value(int gate, const Phase& phase) const;
  [[nodiscard]] double outflow(const Coupled& coupled, std::span<const double> x, bool with_room) const;
  [[nodiscard]] double due_by(int gate, const Phase& phase) const;
  [[nodiscard]] bool is_open(const Coupled& coupled) const {
    return work_.state.valves[coupled.gate].is_open;
  }

  Workspace& work_;
  Equations& equations_;
  Front& front_;
  std::vector<double> values_;
  std::vector<Coupled> coupled_;
  std::vector<std::vector<double>> conductances_;  ///< between the coupled gates
};

}  // namespace wetout
