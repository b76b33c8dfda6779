#include <fmt/format.h>
#include <omp.h>

#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <new>
#include <numeric>

#include "solver/parallel/executor.hpp"
#include "solver/parallel/host_memory.hpp"
#include "solver/parallel/launch_cpu.hpp"
#include "solver/parallel/team_size.hpp"

namespace wetout {
namespace {

constexpr std::size_t cache_line = 64;

class CpuExecutor final : public Executor {
 public:
  explicit CpuExecutor(int threads) {
    launcher_.workers = threads;
    launcher_.result = result_.data();
  }

  [[nodiscard]] std::string description() const override {
    return fmt::format("CPU, {} thread{}", launcher_.workers, launcher_.workers == 1 ? "" : "s");
  }

  void* allocate(std::size_t bytes, Memory /*memory*/) override {
    void* data = ::operator new(bytes, std::align_val_t{cache_line});
    prefer_huge_pages(data, bytes);
    clear(data, bytes);
    return data;
  }

  void release(void* data, Memory /*memory*/) noexcept override {
    ::operator delete(data, std::align_val_t{cache_line});
  }

  void clear(void* data, std::size_t bytes) override {
    run_chunks(launcher_.workers, static_cast<Index>(bytes / huge_page + 1), [&](Index chunk) {
      const std::size_t first = chunk * huge_page;
      std::memset(static_cast<char*>(data) + first, 0, std::min(huge_page, bytes - first));
    });
  }

  void copy(void* to, const void* from, std::size_t bytes) override { std::memcpy(to, from, bytes); }
  void synchronize() override {}

  void exclusive_scan(std::span<std::int64_t> values) override {
    std::exclusive_scan(values.begin(), values.end(), values.begin(), std::int64_t{0});
  }

  Replay record(std::function<void()> work) override { return work; }

 private:
  alignas(cache_line) std::array<std::byte, result_size> result_{};
};

thread_local TeamSize team;

/// Calls `work(thread, threads)` on each thread of a team.
template <class Work>
void in_team(int threads, Index chunks, const Work& work) {
  const bool may_share = threads > 1 && chunks >= 4;
  const double start = may_share ? omp_get_wtime() : 0;
  threads = may_share ? team.of(threads, start) : 1;
  if (threads == 1) return work(0, 1);
  std::atomic<double> delay = 0;
#pragma omp parallel num_threads(threads)
  {
    if (const double own = omp_get_wtime() - start; own > TeamSize::late) delay = own;
    work(omp_get_thread_num(), omp_get_num_threads());
  }
  if (delay > 0) team.note_delay(delay, omp_get_wtime());
}

}  // namespace

std::unique_ptr<Executor> make_cpu_executor(int threads) { return std::make_unique<CpuExecutor>(threads); }

void run_chunks(int threads, Index chunks, const std::function<void(Index)>& work) {
  // Dealt out in turn, since the wet rows are a few long runs; and the same way each time, for the caches.
  in_team(threads, chunks, [&](int thread, int team_size) {
    for (Index chunk = thread; chunk < chunks; chunk += team_size) work(chunk);
  });
}

void cpu::run_chunks(int threads, const Chunks& chunks, const std::function<void(Index)>& work) {
  constexpr Index fewest = 8;  // full chunks for each thread, for the sample to share them out evenly
  const Index size = chunks.size();
  if (threads == 1 || size < fewest * threads) return wetout::run_chunks(threads, size, work);
  // One run of chunks for each thread keeps a row's neighbours in its cache. A slice stands for its chunk.
  std::vector<Index> before(size + 1);
  Index full = 0;
  for (Index chunk = 0; chunk < size; ++chunk) {
    const std::uint32_t sample = chunks.rows.in_slice(chunks.first_slice() + chunk * chunks.slices);
    before[chunk + 1] = before[chunk] + 1 + std::popcount(sample);
    full += sample == ~0U ? 1 : 0;
  }
  if (full < fewest * threads) return wetout::run_chunks(threads, size, work);
  in_team(threads, size, [&](int thread, int team_size) {
    const auto start_of = [&](std::int64_t which) {
      return static_cast<Index>(std::ranges::lower_bound(before, before.back() * which / team_size) -
                                before.begin());
    };
    for (Index chunk = start_of(thread), end = start_of(thread + 1); chunk < end; ++chunk) work(chunk);
  });
}

}  // namespace wetout
