#include <cusparse.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "solver/linear/library_product.hpp"

namespace wetout {
namespace {

void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) {
    throw std::runtime_error(std::string("cuSPARSE failed: ") + cusparseGetErrorString(status));
  }
}

class CusparseProduct {
 public:
  CusparseProduct(Executor& exec, const Operator& matrix) : exec_(exec), rows_(matrix.owned) {
    copy_as_csr(matrix);
    check(cusparseCreate(&handle_));
    check(cusparseSetStream(handle_, static_cast<cudaStream_t>(exec.launcher().stream)));
    check(cusparseCreateCsr(&matrix_, rows_, matrix.size(), count(values_), starts_.data(), columns_.data(),
                            values_.data(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                            CUDA_R_64F));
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
    check(cusparseCreateConstDnVec(&in, count(x), x.data(), CUDA_R_64F));
    check(cusparseCreateDnVec(&out, rows_, y.data(), CUDA_R_64F));
    const double one = 1;
    const double zero = 0;
    const auto call = [&](auto function, auto last) {
      // Unlike the default algorithm, this one gives the same bits every time.
      check(function(handle_, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix_, in, &zero, out, CUDA_R_64F,
                     CUSPARSE_SPMV_CSR_ALG2, last));
    };
    if (scratch_.size() == 0) {
      std::size_t bytes = 0;
      call(cusparseSpMV_bufferSize, &bytes);
      scratch_ = Array<std::byte>(exec_, bytes + 1);
      call(cusparseSpMV_preprocess, scratch_.data());
    }
    call(cusparseSpMV, scratch_.data());
    check(cusparseDestroyDnVec(in));
    check(cusparseDestroyDnVec(out));
  }

 private:
  void copy_as_csr(const Operator& matrix) {
    Sparse::OnHost copy = matrix.edges.download();
    const SparseView edges = copy.view();
    const std::vector<float> ground = matrix.ground.download();
    std::vector<Index> starts{0};
    std::vector<Index> columns;
    std::vector<double> values;
    std::vector<std::pair<Index, double>> entries;
    for (Index row = 0; row < rows_; ++row) {
      entries = {{row, ground.empty() ? 0 : ground[row]}};
      for (const Index at : edges.entries(row)) {
        entries.front().second += edges.values[at];
        entries.emplace_back(edges.columns[at], -edges.values[at]);
      }
      std::ranges::sort(entries);
      for (const auto& [column, value] : entries) {
        columns.push_back(column);
        values.push_back(value);
      }
      starts.push_back(count(columns));
    }
    starts_ = Array<Index>(exec_, starts);
    columns_ = Array<Index>(exec_, columns);
    values_ = Array<double>(exec_, values);
  }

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
  return [product = std::make_shared<CusparseProduct>(exec, matrix)](std::span<const double> x, std::span<double> y) {
    product->multiply(x, y);
  };
}

}  // namespace wetout
