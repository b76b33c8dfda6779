#pragma once
#include <string>

#include "solver/linear/csr.hpp"

namespace wetout::probes {

/// A class of the NAS Parallel Benchmarks' CG problem.
struct NasClass {
  char name;
  Index rows;
  int nonzeros;  ///< random ones, in each of the vectors that make up the matrix
  int iterations;
  double shift;
  double zeta;  ///< the answer
};

/// Throws InputError if there is none of that name.
NasClass nas_class(const std::string& name);

/// The rows from `first` up to `end`, with the shift taken off the diagonal. Columns are global.
Csr nas_matrix(const NasClass& problem, Index first, Index end);

}  // namespace wetout::probes
