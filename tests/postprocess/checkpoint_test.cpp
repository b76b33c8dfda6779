#include "postprocess/checkpoint.hpp"

#include <unistd.h>

#include "support/comparison.hpp"
#include "support/random_process.hpp"

namespace wetout::test {
namespace {

std::filesystem::path scratch_file(const Communicator& comm) {
  return std::filesystem::temp_directory_path() / fmt::format("wetout-{}.h5", comm.value_of(0, getpid()));
}

/// Takes up the checkpoint if there is one, and takes that many steps. Leaves the next, or the outcome.
std::optional<Outcome> run_leg(const Communicator& comm, Executor& exec, const Mold& mold,
                               const std::filesystem::path& path, int steps) {
  const Model model = make_model(comm, mold);
  Fill fill(comm, exec, model, assemble_network(comm, exec, model));
  const auto persist = [&](Archive& archive) { fill.persist(archive); };
  if (comm.any(std::filesystem::exists(path))) read_checkpoint(comm, path, model, mold.text, persist);
  for (int step = 0; step < steps && !fill.ended(); ++step) fill.step();
  if (comm.is_root()) std::filesystem::remove(path);
  if (fill.ended()) return conclude(comm, fill);
  std::ignore = comm.any(true);
  write_checkpoint(comm, path, model, mold.text, persist);
  return std::nullopt;
}

void expect_alike(const Outcome& resumed, const Outcome& whole) {
  EXPECT_EQ(resumed.status, whole.status);
  EXPECT_NEAR(resumed.fill_time.value_or(0), whole.fill_time.value_or(0), 1e-3 * whole.end_time);
  // Each is at rest within 0.1%; but a flush past dry spots is cut off while its fingers still move.
  const bool is_flushed =
      !whole.fill_time && (whole.vented > whole.in_mold || std::ranges::min(whole.gate_volumes) < 0);
  EXPECT_NEAR(resumed.filled_fraction, whole.filled_fraction, is_flushed ? 0.01 : 2e-3);
  EXPECT_NEAR(resumed.injected, resumed.in_mold + resumed.vented, 1e-4 * resumed.in_mold);
  EXPECT_EQ(resumed.history.front().time, 0);
  EXPECT_GT(count(resumed.history), resumed.steps);
}

void expect_resumable(unsigned seed) {
  const Mold mold = random_process(seed).mold;
  SCOPED_TRACE(fmt::format("seed {}\n{}", seed, mold.text));
  std::optional<Outcome> resumed;
  while (!resumed) resumed = run_leg(alone(), executor(), mold, scratch_file(alone()), 11);
  expect_alike(*resumed, fill_mold(mold).outcome);
}

TEST(Checkpoint, ASteadyFillGoesOnToTheBit) {
  const Mold mold = random_mold(Kind::triangle, 60, 10, 1);
  std::optional<Outcome> resumed;
  while (!resumed) resumed = run_leg(alone(), executor(), mold, scratch_file(alone()), 7);
  const Outcome whole = fill_mold(mold).outcome;
  EXPECT_EQ(resumed->fill_time, whole.fill_time);
  EXPECT_EQ(resumed->iterations, whole.iterations);
}

TEST(Checkpoint, AnyProcessGoesOnToTheSameEnd) {
  for (unsigned seed = 0; seed < 12; ++seed) expect_resumable(seed);
}

TEST(CheckpointLong, AnyProcessGoesOnToTheSameEnd) {
  for (unsigned seed = 12; seed < 100; ++seed) expect_resumable(seed);
}

TEST(RanksCheckpoint, PassesBetweenRanksAndDevices) {
  const std::unique_ptr<Executor> cpu = make_cpu_executor(1);
  for (const Kind kind : {Kind::quad, Kind::tet}) {
    Mold mold = random_mold(kind, 12, 2, 3);
    mold.refine = 1;
    const std::filesystem::path path = scratch_file(world());
    on_ranks(3, [&](const Communicator& comm) { EXPECT_FALSE(run_leg(comm, *cpu, mold, path, 8)); });
    on_ranks(2, [&](const Communicator& comm) { EXPECT_FALSE(run_leg(comm, executor(), mold, path, 8)); });
    on_ranks(1, [&](const Communicator& comm) {
      if (!std::filesystem::exists(path)) return;  // there is only one rank
      expect_alike(run_leg(comm, *cpu, mold, path, 1000).value(), fill_mold(mold).outcome);
    });
  }
}

}  // namespace
}  // namespace wetout::test
