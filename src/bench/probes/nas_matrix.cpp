#include "src/bench/probes/nas_matrix.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "mesh/input_error.hpp"

// The matrix is a weighted sum of outer products v v', one for each row, plus a multiple of the identity.
// The weights fall geometrically from 1 to `rcond`.
namespace wetout::probes {
namespace {

constexpr double rcond = 0.1;

constexpr std::array<NasClass, 5> classes{{{'S', 1400, 7, 15, 10, 8.5971775078648},
                                           {'W', 7000, 8, 15, 12, 10.362595087124},
                                           {'A', 14000, 11, 15, 20, 17.130235054029},
                                           {'B', 75000, 13, 75, 60, 22.712745482631},
                                           {'C', 150000, 15, 75, 110, 28.973605592845}}};

/// The benchmarks' generator: multiplication by 5^13, modulo 2^46.
class Random {
 public:
  double next() {
    state_ = state_ * 1220703125 % (std::uint64_t{1} << 46U);
    return static_cast<double>(state_) * 0x1p-46;
  }

 private:
  std::uint64_t state_ = 314159265;
};

struct Entry {
  Index at;
  double value;
};
using SparseVector = std::vector<Entry>;

/// Each has 0.5 in the place of its own number, which keeps the sum from being singular.
std::vector<SparseVector> draw_vectors(const NasClass& problem) {
  Random random;
  random.next();  // the published answers skip the first number
  const double range = std::bit_ceil(static_cast<unsigned>(problem.rows));
  std::vector<SparseVector> vectors(problem.rows);
  for (Index own = 0; own < problem.rows; ++own) {
    SparseVector& vector = vectors[own];
    const auto find = [&](Index at) {
      return std::find_if(vector.begin(), vector.end(), [&](const Entry& entry) { return entry.at == at; });
    };
    while (count(vector) < problem.nonzeros) {
      const double value = random.next();
      const auto at = static_cast<Index>(range * random.next());
      if (at < problem.rows && find(at) == vector.end()) vector.push_back({at, value});
    }
    if (find(own) == vector.end()) vector.push_back({own, 0});
    find(own)->value = 0.5;
  }
  return vectors;
}

}  // namespace

NasClass nas_class(const std::string& name) {
  for (const NasClass& problem : classes) {
    if (name == std::string(1, problem.name)) return problem;
  }
  throw InputError("there is no NAS class \"" + name + "\". The classes are S, W, A, B and C.");
}

Csr nas_matrix(const NasClass& problem, Index first, Index end) {
  const std::vector<SparseVector> vectors = draw_vectors(problem);
  std::vector<SparseVector> terms(end -
                                  first);  // of each row: which vectors it is a sum of, and how much of each
  // The published answers carry the round-off of a running product, which moves class C's by 6e-11.
  const double ratio = std::pow(rcond, 1.0 / problem.rows);
  double weight = 1;
  for (Index k = 0; k < problem.rows; ++k, weight *= ratio) {
    for (const Entry& entry : vectors[k]) {
      if (entry.at >= first && entry.at < end) terms[entry.at - first].push_back({k, weight * entry.value});
    }
  }

  Csr matrix;
  std::vector<double> sums(problem.rows);
  std::vector<Index> columns;
  for (Index row = first; row < end; ++row) {
    columns.clear();
    for (const Entry& term : terms[row - first]) {
      for (const Entry& entry : vectors[term.at]) {
        if (sums[entry.at] == 0) columns.push_back(entry.at);  // every term is positive
        sums[entry.at] += term.value * entry.value;
      }
    }
    sums[row] += rcond - problem.shift;
    std::sort(columns.begin(), columns.end());
    for (const Index column : columns) {
      matrix.columns.push_back(column);
      matrix.values.push_back(std::exchange(sums[column], 0));
    }
    matrix.starts.push_back(count(matrix.columns));
  }
  return matrix;
}

}  // namespace wetout::probes
