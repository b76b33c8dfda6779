#pragma once
#include "solver/flow/fill.hpp"

// A fill's fields on the owned nodes, in the host's memory.
namespace wetout {

/// What is drawn of one moment.
struct Frame {
  std::vector<float> pressure;  ///< absolute [Pa]
  std::vector<float> fill;      ///< from 0 to 1
  /// Only where a bag lets the fabric swell: the whole stack's [m], and the share of fibre at the node.
  std::vector<float> thickness, fibre_fraction;
};
Frame draw_frame(Fill& fill);  ///< Collective.

/// When the front first passed [s]; NaN where it has not.
std::vector<float> arrival_times(const Fill& fill);

/// The label of the dry region that each node is in, or `no_region`. Collective.
std::vector<GlobalIndex> dry_regions(Fill& fill);

}  // namespace wetout
