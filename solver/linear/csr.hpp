#pragma once
#include <vector>

#include "solver/linear/operator.hpp"

namespace wetout {

/// A matrix as other libraries take it, on the host, with ascending columns.
struct Csr {
  std::vector<Index> starts{0};
  std::vector<Index> columns;
  std::vector<double> values;
};

Csr to_csr(const Sparse& matrix);
/// The owned rows, with their diagonals.
Csr to_csr(const Operator& matrix);

}  // namespace wetout
