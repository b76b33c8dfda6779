#pragma once
#include <numeric>
#include <vector>

#include "solver/parallel/row_set.hpp"

namespace wetout::cpu {

inline constexpr Index slices_in_a_chunk = 64;

/// The rows, cut into the pieces that threads take.
struct Chunks {
  Rows rows;
  Index slices;

  [[nodiscard]] Index first_slice() const { return rows.begin / slice_height; }
  [[nodiscard]] Index size() const { return (slices_for(rows.end) - first_slice() + slices - 1) / slices; }

  template <class Visit>
  [[gnu::always_inline]] void visit(Index chunk, const Visit& visit_row) const {
    const Rows local = rows;
    const Index first = first_slice() + chunk * slices;
    const Index end = smaller(first + slices, slices_for(local.end));
    for (Index slice = first; slice < end; ++slice) {
      if (local.set != nullptr && local.set[slice] == 0) continue;
      std::uint32_t word = local.in_slice(slice);
      if (word == ~0U) {
        for (Index i = 0; i < slice_height; ++i) visit_row(slice * slice_height + i);
      } else {
        for (; word != 0; word &= word - 1) visit_row(slice * slice_height + lowest_bit(word));
      }
    }
  }
};

// Each chunk works on its own copy of the kernel, whose spans the compiler can then keep in registers.

template <class Kernel>
void for_each(const Executor::Launcher& launcher, Rows rows, Index slices, const Kernel& kernel) {
  const Chunks chunks{rows, slices};
  run_chunks(launcher.workers, chunks.size(), [&](Index chunk) { chunks.visit(chunk, Kernel(kernel)); });
}

template <class Kernel, class Result>
void reduce(const Executor::Launcher& launcher, Rows rows, const Kernel& kernel, Result* result) {
  const Chunks chunks{rows, slices_in_a_chunk};
  std::vector<Result> partials(rows.begin < rows.end ? chunks.size() : 0);
  run_chunks(launcher.workers, count(partials), [&](Index chunk) {
    Result sum{};
    const Kernel copy = kernel;
    chunks.visit(
        chunk, [&](Index row) __attribute__((always_inline)) { sum = sum + copy(row); });
    partials[chunk] = sum;
  });
  *result = std::accumulate(partials.begin(), partials.end(), Result{});
}

}  // namespace wetout::cpu
