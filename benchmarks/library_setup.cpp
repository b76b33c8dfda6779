#include <cusparse.h>

#include "measure.hpp"
#include "solver/linear/csr.hpp"
#include "solver/linear/cusparse_check.hpp"
#include "solver/linear/galerkin.hpp"
#include "solver/linear/sparse_product.hpp"
#include "support/operators.hpp"

namespace wetout::measure {
namespace {

/// A single-precision CSR matrix on the GPU.
struct DeviceCsr {
  Index rows, columns;
  Array<Index> starts, indices;
  Array<float> values;

  [[nodiscard]] std::shared_ptr<cusparseSpMatDescr> describe() {
    cusparseSpMatDescr_t matrix = nullptr;
    check_cusparse(cusparseCreateCsr(&matrix, rows, columns, count(values), starts.data(), indices.data(),
                                     values.data(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                     CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
    return {matrix, cusparseDestroySpMat};
  }
};

DeviceCsr upload(Executor& exec, const Csr& csr, Index columns) {
  return {count(csr.starts) - 1, columns, Array<Index>(exec, csr.starts), Array<Index>(exec, csr.columns),
          Array<float>(exec, std::vector<float>(csr.values.begin(), csr.values.end()))};
}

DeviceCsr library_transpose(Executor& exec, cusparseHandle_t handle, DeviceCsr& a) {
  DeviceCsr t{a.columns, a.rows, Array<Index>(exec, a.columns + 1), Array<Index>(exec, a.values.size()),
              Array<float>(exec, a.values.size())};
  const auto call = [&](auto function, auto last) {
    check_cusparse(function(handle, a.rows, a.columns, count(a.values), a.values.data(), a.starts.data(),
                            a.indices.data(), t.values.data(), t.starts.data(), t.indices.data(), CUDA_R_32F,
                            CUSPARSE_ACTION_NUMERIC, CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_CSR2CSC_ALG1, last));
  };
  std::size_t bytes = 0;
  call(cusparseCsr2cscEx2_bufferSize, &bytes);
  call(cusparseCsr2cscEx2, Array<std::byte>(exec, bytes).data());
  return t;
}

DeviceCsr library_product(Executor& exec, cusparseHandle_t handle, DeviceCsr& a, DeviceCsr& b,
                          double& scratch_bytes) {
  DeviceCsr c{a.rows, b.columns, Array<Index>(exec, a.rows + 1), {}, {}};
  const std::array matrices{a.describe(), b.describe(), c.describe()};
  cusparseSpGEMMDescr_t work = nullptr;
  check_cusparse(cusparseSpGEMM_createDescr(&work));
  const float one = 1;
  const float zero = 0;
  const auto call = [&](auto function, auto... more) {
    check_cusparse(function(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_NON_TRANSPOSE, &one,
                            matrices[0].get(), matrices[1].get(), &zero, matrices[2].get(), CUDA_R_32F,
                            CUSPARSE_SPGEMM_DEFAULT, work, more...));
  };
  const auto with_scratch = [&](auto function) {
    std::size_t bytes = 0;
    call(function, &bytes, nullptr);
    Array<std::byte> scratch(exec, bytes);
    call(function, &bytes, scratch.data());
    return scratch;
  };
  const Array<std::byte> first = with_scratch(cusparseSpGEMM_workEstimation);
  const Array<std::byte> second = with_scratch(cusparseSpGEMM_compute);
  scratch_bytes = std::max(scratch_bytes, static_cast<double>(first.size() + second.size()));
  std::array<std::int64_t, 3> sizes{};
  check_cusparse(cusparseSpMatGetSize(matrices[2].get(), sizes.data(), &sizes[1], &sizes[2]));
  c.indices = Array<Index>(exec, sizes[2]);
  c.values = Array<float>(exec, sizes[2]);
  check_cusparse(
      cusparseCsrSetPointers(matrices[2].get(), c.starts.data(), c.indices.data(), c.values.data()));
  call(cusparseSpGEMM_copy);
  cusparseSpGEMM_destroyDescr(work);
  return c;
}

}  // namespace

Figures library_setup(const Communicator& comm, Executor& exec, Index side) {
  Operator matrix = test::distribute_graph(comm, exec, test::triangle_grid(side));
  Hierarchy hierarchy(comm, exec, matrix);
  Level& fine = hierarchy.levels()[0];
  Level& coarse = hierarchy.levels()[1];
  const Index coarse_rows = coarse.matrix.size();
  Figures figures;
  figures["ours_transpose"] =
      best_time(exec, 1, [&] { transpose(exec, fine.prolongator, coarse_rows, coarse_rows); });
  figures["ours_products"] = best_time(exec, 1, [&] {
    product_pattern(exec, matrix.edges, fine.prolongator, matrix.owned, Unstored::left_diagonal);
    product_pattern(exec, fine.restrictor, fine.matrix_times_prolongator, coarse_rows,
                    Unstored::result_diagonal);
    update_coarse_level(exec, fine, coarse);
  });

  DeviceCsr a = upload(exec, to_csr(matrix), matrix.size());
  DeviceCsr p = upload(exec, to_csr(fine.prolongator), coarse_rows);
  const Stopwatch watch;
  cusparseHandle_t handle = nullptr;
  check_cusparse(cusparseCreate(&handle));
  check_cusparse(cusparseSetStream(handle, static_cast<cudaStream_t>(exec.launcher().stream)));
  DeviceCsr r = library_transpose(exec, handle, p);
  exec.synchronize();
  figures["cusparse_first_call"] = watch.seconds();
  figures["cusparse_transpose"] = best_time(exec, 1, [&] { library_transpose(exec, handle, p); });
  figures["cusparse_products"] = best_time(exec, 1, [&] {
    DeviceCsr ap = library_product(exec, handle, a, p, figures["cusparse_scratch"]);
    library_product(exec, handle, r, ap, figures["cusparse_scratch"]);
  });
  cusparseDestroy(handle);
  return figures;
}

}  // namespace wetout::measure
