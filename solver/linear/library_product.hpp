#pragma once
#include <functional>

#include "solver/linear/operator.hpp"

namespace wetout {

/// Sets the owned rows of `y` to those of `A x`.
using MatrixProduct = std::function<void(std::span<const double> x, std::span<double> y)>;

/// cuSPARSE's product with a double-precision CSR copy of the matrix. The executor must be a GPU.
MatrixProduct make_cusparse_product(Executor& exec, const Operator& matrix);

}  // namespace wetout
