#include <dlfcn.h>
#include <fmt/core.h>

#include <cstdint>
#include <filesystem>

#include "src/bench/probes/dense_library.hpp"

// Fortran's interface is the one that every libblas.so.3 has. It passes the lengths of strings last.
extern "C" {
void dgemm_(const char* transpose_a, const char* transpose_b, const int* m, const int* n, const int* k,
            const double* alpha, const double* a, const int* lda, const double* b, const int* ldb,
            const double* beta, double* c, const int* ldc, std::size_t, std::size_t);
void dgesv_(const int* n, const int* sides, double* a, const int* lda, int* pivots, double* b, const int* ldb,
            int* info);
}

namespace wetout::probes {
namespace {

template <class Count>
void call_if_loaded(const char* name, Count threads) {
  if (void* function = dlsym(RTLD_DEFAULT, name)) reinterpret_cast<void (*)(Count)>(function)(threads);
}

class Blas final : public DenseLibrary {
 public:
  explicit Blas(int threads) {
    call_if_loaded("openblas_set_num_threads", threads);
    call_if_loaded("MKL_Set_Num_Threads", threads);
    call_if_loaded("bli_thread_set_num_threads", std::int64_t{threads});
  }

  void multiply(int n, const double* a, const double* b, double* c) override {
    const double one = 1;
    const double zero = 0;
    dgemm_("N", "N", &n, &n, &n, &one, a, &n, b, &n, &zero, c, &n, 1, 1);
  }

  void solve(int n, double* a, int* pivots, double* b) override {
    const int sides = 1;
    int info = 0;
    dgesv_(&n, &sides, a, &n, pivots, b, &n, &info);
  }
};

/// OpenBLAS can describe itself. Other libraries go by their file, and the folder that tells Debian's apart.
std::string library_with(const char* symbol) {
  Dl_info found{};
  if (dladdr(dlsym(RTLD_DEFAULT, symbol), &found) == 0) return "linked statically";
  const std::shared_ptr<void> library(dlopen(found.dli_fname, RTLD_LAZY | RTLD_NOLOAD), [](void* handle) {
    if (handle != nullptr) dlclose(handle);
  });
  // The search takes in the library's dependencies, as a wrapper needs; but a LAPACK depends on any BLAS.
  std::error_code ignored;
  const std::filesystem::path file = std::filesystem::canonical(found.dli_fname, ignored);
  const std::string folder = file.parent_path().filename();
  void* describe = library ? dlsym(library.get(), "openblas_get_config") : nullptr;
  if (describe != nullptr && folder != "lapack") return reinterpret_cast<const char* (*)()>(describe)();
  for (const char* maker : {"blis", "atlas", "mkl"}) {
    if (file.string().contains(maker)) return fmt::format("{} ({})", maker, file.filename().string());
  }
  const bool is_reference = folder == "blas" || folder == "lapack";
  return is_reference ? fmt::format("reference ({})", file.filename().string()) : file.filename().string();
}

}  // namespace

std::unique_ptr<DenseLibrary> make_blas(int threads) { return std::make_unique<Blas>(threads); }

std::string loaded_blas() {
  const std::string blas = library_with("dgemm_");
  const std::string lapack = library_with("dgesv_");
  return blas == lapack ? blas : fmt::format("{}; LAPACK: {}", blas, lapack);
}

}  // namespace wetout::probes
