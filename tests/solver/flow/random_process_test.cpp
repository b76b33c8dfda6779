#include "support/random_process.hpp"

#include "support/comparison.hpp"

namespace wetout::test {
namespace {

void expect_sound(unsigned seed) {
  const auto [mold, highest, is_sealed] = random_process(seed);
  SCOPED_TRACE(fmt::format("seed {}\n{}", seed, mold.text));
  const Result result = fill_mold(mold);
  const Outcome& outcome = result.outcome;
  EXPECT_LT(outcome.steps, 600);
  EXPECT_NEAR(outcome.injected, outcome.in_mold + outcome.vented, 1e-4 * outcome.in_mold);
  // The tolerance for dry spots, and a step's slack.
  EXPECT_GE(
      outcome.status == Status::filled ? outcome.filled_fraction - 0.9985 : 0.999 - outcome.filled_fraction,
      0);
  double shown = 0;
  double pores = 0;
  for (Index node = 0; node < count(result.pores); ++node) {
    shown += result.pores[node] * result.last_frame.fill[node];
    pores += result.pores[node];
  }
  EXPECT_NEAR(shown / pores, outcome.filled_fraction, 0.005);
  double gas = 0;
  for (const DrySpot& spot : outcome.dry_spots) {
    EXPECT_LE(spot.pressure, highest);
    gas += spot.pressure * spot.volume;
  }
  if (!is_sealed) return;
  const Process process = make_model(alone(), mold).process;
  // Below the gate, air can rise through the resin and leave by it.
  const bool has_risen_out = process.height_of({1, 0, 0}) < 0 && process.weight() > 0 && outcome.fill_time;
  EXPECT_NEAR(gas / (process.air_pressure * pores), has_risen_out ? 0 : 1, 0.03);
}

TEST(RandomProcess, EndsWithItsResinAndItsAirAccountedFor) {
  for (unsigned seed = 0; seed < 18; ++seed) expect_sound(seed);
}

TEST(RandomProcessLong, EndsWithItsResinAndItsAirAccountedFor) {
  for (unsigned seed = 18; seed < 150; ++seed) expect_sound(seed);
}

}  // namespace
}  // namespace wetout::test
