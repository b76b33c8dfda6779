#include "solver/linear/dense_inverse.hpp"

#include <Eigen/Cholesky>

namespace wetout {

std::vector<double> dense_inverse(SparseView edges, std::span<const float> ground) {
  const Index size = count(ground);
  Eigen::MatrixXd whole = Eigen::MatrixXd::Zero(size, size);
  std::vector<Index> used;
  for (Index row = 0; row < size; ++row) {
    whole(row, row) = ground[row];
    for (const Index at : edges.entries(row)) {
      whole(row, edges.columns[at]) = -edges.values[at];
      whole(row, row) += edges.values[at];
    }
    if (whole(row, row) > 0) used.push_back(row);
  }

  // The smallest shift of the diagonal that outweighs the entries' single-precision round-off.
  Eigen::LLT<Eigen::MatrixXd> factors;
  double shift = 1e-6;
  do {
    Eigen::MatrixXd shifted = whole(used, used);
    shifted.diagonal() *= 1 + shift;
    factors.compute(shifted);
    shift *= 30;
  } while (factors.info() != Eigen::Success && shift < 1e6);

  std::vector<double> inverse(static_cast<std::size_t>(size) * size);
  const Eigen::MatrixXd part = factors.solve(Eigen::MatrixXd::Identity(count(used), count(used)));
  Eigen::Map<Eigen::MatrixXd>(inverse.data(), size, size)(used, used) = part;
  return inverse;
}

}  // namespace wetout
