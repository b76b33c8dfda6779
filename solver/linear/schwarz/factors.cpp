#include "solver/linear/schwarz/factors.hpp"

#include <Eigen/SparseCholesky>
#include <limits>
#include <numeric>
#include <stdexcept>

#include "mesh/mesh.hpp"
#include "solver/linear/schwarz/eigen_csr.hpp"

namespace wetout {

struct Factors::Block {
  using Matrix = Eigen::SparseMatrix<double, Eigen::ColMajor, Index>;

  Eigen::SimplicialLDLT<Matrix> factors;
  std::vector<double> values;  ///< that were factorized
  bool is_new = true;          ///< whether nobody has taken the factors' values yet
  Index first_unknown = 0, first_entry = 0;
  std::vector<Index> lower_sources;  ///< for the entries of L row by row, their positions in Eigen's L

  [[nodiscard]] const Matrix& lower() const { return factors.matrixL().nestedExpression(); }

  void factorize(const Csr& rows) {
    Matrix matrix = to_eigen(rows, rows.rows());
    Eigen::VectorXd diagonal(rows.rows());
    for (Index row = 0; row < rows.rows(); ++row) {
      diagonal[row] = matrix.coeff(row, row) > 0 ? matrix.coeff(row, row) : 1;
      matrix.coeffRef(row, row) = 0;
    }
    matrix.makeCompressed();
    if (values.empty()) factors.analyzePattern(matrix);
    // A coarse matrix with more functions than free nodes is singular. Its pivots must stay clear of the
    // round-off in a right side of single precision.
    const Eigen::VectorXd smallest_pivots = 1e-7 * (factors.permutationP() * diagonal);
    for (const double shift : {0.0, 1e-6, 1e-4, 1e-2, 1.0, 1e2, 1e6}) {
      matrix.diagonal() = (1 + shift) * diagonal;
      factors.factorize(matrix);
      if (factors.info() == Eigen::Success && (factors.vectorD() - smallest_pivots).minCoeff() > 0) break;
    }
    values = rows.values;
    is_new = true;
  }

  /// Eigen's columns of L are the rows of L'. Each entry has its position for a value.
  [[nodiscard]] Csr upper_positions() const {
    const Matrix& l = lower();
    Csr upper{{l.outerIndexPtr(), l.outerIndexPtr() + l.cols() + 1},
              {l.innerIndexPtr(), l.innerIndexPtr() + l.nonZeros()},
              std::vector<double>(l.nonZeros())};
    std::ranges::iota(upper.values, 0);
    return upper;
  }
};

Factors::Factors(const std::vector<Csr>& matrices) : blocks_(matrices.size()) {
#pragma omp parallel for schedule(dynamic)
  for (Index b = 0; b < count(blocks_); ++b) {
    Block& block = blocks_[b];
    block.factorize(matrices[b]);
    const Csr lower = transposed(block.upper_positions(), matrices[b].rows());
    block.lower_sources.assign(lower.values.begin(), lower.values.end());
  }
  Index unknowns = 0;
  std::int64_t entries = 0;
  for (Block& block : blocks_) {
    block.first_unknown = std::exchange(unknowns, unknowns + static_cast<Index>(block.lower().rows()));
    block.first_entry = static_cast<Index>(std::exchange(entries, entries + block.lower().nonZeros()));
  }
  if (entries > std::numeric_limits<Index>::max()) {
    throw std::length_error(
        "one rank's subdomains have factors of more than 2 billion entries. Use more subdomains or ranks.");
  }
}

Factors::~Factors() = default;

Factors::Pattern Factors::pattern() const {
  Pattern all;
  for (const Block& block : blocks_) {
    const auto append = [&](const Csr& part, Csr& whole) {
      for (const Index column : part.columns) whole.columns.push_back(block.first_unknown + column);
      for (Index row = 0; row < part.rows(); ++row)
        whole.starts.push_back(block.first_entry + part.starts[row + 1]);
    };
    const Csr upper = block.upper_positions();
    append(upper, all.upper);
    append(transposed(upper, upper.rows()), all.lower);
    for (const Index row : block.factors.permutationPinv().indices())
      all.rows.push_back(block.first_unknown + row);
    all.starts.push_back(count(all.rows));
  }
  return all;
}

void Factors::update(const std::vector<Csr>& matrices, const std::function<void(const Values&)>& take) {
#pragma omp parallel for schedule(dynamic)
  for (Index b = 0; b < count(blocks_); ++b) {
    if (matrices[b].values != blocks_[b].values) blocks_[b].factorize(matrices[b]);
  }
  for (Block& block : blocks_) {
    if (!std::exchange(block.is_new, false)) continue;
    const double* entries = block.lower().valuePtr();
    const Eigen::VectorXd inverses = block.factors.vectorD().cwiseInverse();
    Values values{block.first_unknown,
                  block.first_entry,
                  {},
                  {entries, entries + block.lower().nonZeros()},
                  {inverses.begin(), inverses.end()}};
    values.lower = select(values.upper, block.lower_sources);
    take(values);
  }
}

}  // namespace wetout
