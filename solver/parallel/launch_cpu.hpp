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
  [[nodiscard]] Index size() const {
    return rows.begin < rows.end ? (slices_for(rows.end) - first_slice() + slices - 1) / slices : 0;
  }

  /// Calls `take(run, row)`, where `run(row)` is the kernel's work. A kernel that has
  /// `slice_parts(first)` and `finish(row, part)` does the sums of a whole slice at once.
  template <class Kernel, class Take>
  [[gnu::always_inline]] void visit(Index chunk, const Kernel& shared, const Take& take) const {
    const Kernel kernel = prepared(shared);  // a copy, whose spans the compiler can keep in registers
    const Rows local = rows;
    const Index first = first_slice() + chunk * slices;
    const Index end = smaller(first + slices, slices_for(local.end));
    for (Index slice = first; slice < end; ++slice) {
      if (local.set != nullptr && local.set[slice] == 0) continue;
      std::uint32_t word = local.in_slice(slice);
      const Index start = slice * slice_height;
      if (word != ~0U) {
        for (; word != 0; word &= word - 1) take(kernel, start + lowest_bit(word));
      } else if constexpr (requires { kernel.slice_parts(start); }) {
        const auto parts = kernel.slice_parts(start);
        const auto finish = [&](Index row) __attribute__((always_inline)) {
          return kernel.finish(row, parts[row - start]);
        };
        for (Index row = start; row < start + slice_height; ++row) take(finish, row);
      } else {
        while (slice + 1 < end && local.in_slice(slice + 1) == ~0U) ++slice;
        for (Index row = start; row < (slice + 1) * slice_height; ++row) take(kernel, row);
      }
    }
  }
};

/// Calls `work(chunk)` for each chunk, and gives the threads about equal numbers of rows.
void run_chunks(int threads, const Chunks& chunks, const std::function<void(Index)>& work);

template <class Kernel>
void for_each(const Executor::Launcher& launcher, Rows rows, Index slices, const Kernel& kernel) {
  const Chunks chunks{rows, slices};
  run_chunks(launcher.workers, chunks, [&](Index chunk) {
    chunks.visit(chunk, kernel, [](const auto& run, Index row) __attribute__((always_inline)) { run(row); });
  });
}

template <class Kernel, class Result>
void reduce(const Executor::Launcher& launcher, Rows rows, const Kernel& kernel, Result* result) {
  const Chunks chunks{rows, slices_in_a_chunk};
  std::vector<Result> partials(chunks.size());
  run_chunks(launcher.workers, chunks, [&](Index chunk) {
    Result sum{};
    chunks.visit(chunk, kernel,
                 [&](const auto& run, Index row) __attribute__((always_inline)) { sum = sum + run(row); });
    partials[chunk] = sum;
  });
  store_sum(kernel, std::accumulate(partials.begin(), partials.end(), Result{}), result);
}

}  // namespace wetout::cpu
