#include <limits>
#include <memory>
#include <stdexcept>

#include "solver/linear/csr.hpp"
#include "solver/linear/cusparse_check.hpp"
#include "solver/linear/library_product.hpp"

namespace wetout {
namespace {

class CusparseProduct {
 public:
  CusparseProduct(Executor& exec, const Operator& matrix) : exec_(exec), rows_(matrix.owned) {
    const Csr csr = to_csr(matrix);
    starts_ = Array<Index>(exec, csr.starts);
    columns_ = Array<Index>(exec, csr.columns);
    values_ = Array<double>(exec, csr.values);
    check_cusparse(cusparseCreate(&handle_));
    check_cusparse(cusparseSetStream(handle_, static_cast<cudaStream_t>(exec.launcher().stream)));
    check_cusparse(cusparseCreateCsr(&matrix_, rows_, matrix.size(), count(values_), starts_.data(),
                                     columns_.data(), values_.data(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                     CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
  }
  CusparseProduct(const CusparseProduct&) = delete;
  CusparseProduct& operator=(const CusparseProduct&) = delete;
  ~CusparseProduct() {
    cusparseDestroySpMat(matrix_);
    cusparseDestroy(handle_);
  }

  void multiply(std::span<const double> x, std::span<double> y) {
    cusparseConstDnVecDescr_t in = nullptr;
    cusparseDnVecDescr_t out = nullptr;
    check_cusparse(cusparseCreateConstDnVec(&in, count(x), x.data(), CUDA_R_64F));
    check_cusparse(cusparseCreateDnVec(&out, rows_, y.data(), CUDA_R_64F));
    const double one = 1;
    const double zero = 0;
    const auto call = [&](auto function, auto last) {
      // Unlike the default algorithm, this one gives the same bits every time.
      check_cusparse(function(handle_, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix_, in, &zero, out,
                              CUDA_R_64F, CUSPARSE_SPMV_CSR_ALG2, last));
    };
    if (scratch_.size() == 0) {
      std::size_t bytes = 0;
      call(cusparseSpMV_bufferSize, &bytes);
      scratch_ = Array<std::byte>(exec_, bytes + 1);
      call(cusparseSpMV_preprocess, scratch_.data());
    }
    call(cusparseSpMV, scratch_.data());
    check_cusparse(cusparseDestroyDnVec(in));
    check_cusparse(cusparseDestroyDnVec(out));
  }

 private:
  Executor& exec_;
  Index rows_;
  Array<Index> starts_, columns_;
  Array<double> values_;
  Array<std::byte> scratch_;
  cusparseHandle_t handle_ = nullptr;
  cusparseSpMatDescr_t matrix_ = nullptr;
};

}  // namespace

MatrixProduct make_cusparse_product(Executor& exec, const Operator& matrix) {
  if (!exec.is_gpu()) throw std::logic_error("cuSPARSE needs a GPU.");
  if (matrix.owned == 0) return [](std::span<const double> /*x*/, std::span<double> /*y*/) {};
  // Our own matrix fits, but this copy has the diagonal too.
  if (matrix.edges.stored() + matrix.owned > std::numeric_limits<Index>::max()) {
    throw std::length_error(
        "one rank's matrix has too many entries for cuSPARSE. Use more ranks, or solver.product = "
        "\"wetout\".");
  }
  return [product = std::make_shared<CusparseProduct>(exec, matrix)](
             std::span<const double> x, std::span<double> y) { product->multiply(x, y); };
}

}  // namespace wetout
