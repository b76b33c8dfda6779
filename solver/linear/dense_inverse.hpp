#pragma once
#include <span>
#include <vector>

#include "solver/linear/sparse.hpp"

namespace wetout {

/// The inverse of a small Operator that lies in the host's memory, as a full square. The matrix may be
/// singular, as a coarse one is when it covers fewer free rows than it has itself: the answer is then
/// right for right sides in its range. Empty rows stay empty.
std::vector<double> dense_inverse(SparseView edges, std::span<const float> ground);

}  // namespace wetout
