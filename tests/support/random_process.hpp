#pragma once
#include "support/molds.hpp"

namespace wetout::test {

struct RandomProcess {
  Mold mold;
  double highest = 0;  ///< of any pressure that a gate and the resin's weight can make
  bool is_sealed = false;
};

/// A random mold with some of air, vents, a bag, gravity, a pump, a hose and a second gate.
RandomProcess random_process(unsigned seed);

}  // namespace wetout::test
