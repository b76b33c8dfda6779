#include <stdexcept>

#include "solver/linear/library_product.hpp"

namespace wetout {

MatrixProduct make_cusparse_product(Executor& /*exec*/, const Operator& /*matrix*/) {
  throw std::logic_error("this wetout was built without cuSPARSE.");
}

}  // namespace wetout
