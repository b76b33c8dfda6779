#pragma once
#include <cstdint>

namespace wetout {

enum class Preconditioning : std::uint8_t { multigrid, jacobi };

/// Whose sparse product CG uses.
enum class Product : std::uint8_t { wetout, cusparse };

struct SolverOptions {
  Preconditioning preconditioner = Preconditioning::multigrid;
  Product product = Product::wetout;
};

}  // namespace wetout
