#pragma once
#include "solver/linear/sparse.hpp"

namespace wetout {

/// An Operator's matrix does not store its diagonal; this says where in a product one stands.
enum class Unstored : std::uint8_t { left_diagonal, result_diagonal };

/// The entries of `left * right` in the given rows, with zero values. The other rows are empty.
Sparse product_pattern(Executor& exec, const Sparse& left, const Sparse& right, Rows rows, Unstored unstored);

/// The given rows of the transpose, which has `size` rows in all. The others are empty.
Sparse transpose(Executor& exec, const Sparse& matrix, Index size, Rows rows);

}  // namespace wetout
