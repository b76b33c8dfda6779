#pragma once
#include "src/case/case.hpp"

namespace wetout {

/// Files of results are compared only where this is equal, so any change to a mold must raise it.
inline constexpr int workload_version = 2;

/// A shell has a race-track and a dense patch. A laminate is resolved plies under a flow mesh.
enum class StandardMold : std::uint8_t { shell, laminate };
inline constexpr std::array standard_mold_names{"shell", "laminate"};

/// The usual sizes are this times a power of four.
inline constexpr double smallest_standard_size = 16'200;

/// With about that many nodes.
Case standard_case(StandardMold mold, double nodes);

}  // namespace wetout
