#pragma once
#include <array>
#include <limits>
#include <string>
#include <vector>

#include "mesh/subdomain.hpp"
#include "solver/linear/solver_options.hpp"

// What a fill is computed from. Everything is in SI units, and pressures are absolute.
namespace wetout {

struct Fabric {
  std::array<double, 3> permeability{};  ///< K1, K2, K3
  Vec3 direction;  ///< of K1, a unit vector that a shell projects onto itself; zero if K1 equals K2
  Vec3 normal;     ///< of K3 in a solid, a unit vector normal to `direction`; zero if K3 equals K2
  double porosity = 0;
  double thickness = 0;  ///< of a shell
};

/// A gate or a vent: nodes that are held at a pressure.
struct Port {
  std::string name;
  double pressure = 0;
};

struct Sensor {
  std::string name;
  std::vector<Id> nodes;        ///< the corners round it
  std::vector<double> weights;  ///< they sum to 1
};

inline constexpr int no_port = -1;

struct RunOptions {
  double end_time = std::numeric_limits<double>::infinity();
  double dry_spot_tolerance = 1e-3;  ///< the share of the pores that a filled mold may leave dry
  int steps = 50;                    ///< a usual step fills this fraction of the pores
};

/// One rank's part of a mold. All but the subdomain is the same on every rank.
struct Model {
  /// Shells and solids. An element's label is its fabric. A node's label is `no_port`, a gate's number,
  /// or the number of gates plus a vent's number.
  Subdomain subdomain;
  std::vector<Fabric> fabrics;
  std::vector<Port> gates;
  std::vector<Port> vents;  ///< all at the air's pressure
  std::vector<Sensor> sensors;
  double viscosity = 0;
  double air_pressure = 0;  ///< ahead of the front
  RunOptions run;
  SolverOptions solver;
};

}  // namespace wetout
