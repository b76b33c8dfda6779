#include "support/random_process.hpp"

#include "support/comparison.hpp"

namespace wetout::test {

RandomProcess random_process(unsigned seed) {
  std::mt19937 random(seed);
  const auto between = [&](double low, double high) {
    return low + (high - low) * static_cast<double>(random() % 1000) / 999;
  };
  const auto chance = [&](double share) { return between(0, 1) < share; };
  const Kind kind = all_kinds[seed % all_kinds.size()];
  RandomProcess made{random_mold(kind, is_solid(kind) ? 16 : 36, is_solid(kind) ? 2 : 10, seed)};
  std::string& text = made.mold.text;
  text = text.substr(vacuum.size(), text.find("[[gate]]") - vacuum.size());

  const bool has_bag = !is_solid(kind) && chance(0.4);
  const double air = chance(0.2) ? 0 : has_bag ? between(1e3, 3e4) : between(1e3, 1e5);
  const double pressure = has_bag ? 1e5 : air + between(2e4, 3e5);
  if (has_bag)
    text += "compaction = { stress = 1e5, fibre_fraction = 0.52, exponent = 0.05, relaxed = 0.4 }\n";
  const bool has_gravity = chance(0.4);
  const bool has_vent = has_bag || chance(0.75);
  text += fmt::format("[mold]\nair_pressure = {}\n{}", air, has_bag ? "bag_pressure = 1e5\n" : "");
  if (has_gravity) text += fmt::format("gravity = [{}, {}, -3]\n", between(-7, 7), between(-7, 7));
  made.highest = pressure + (has_gravity ? 1100 * 10.4 * 1.13 : 0);
  const bool has_second_gate = chance(0.5);
  made.is_sealed =
      !has_vent && air > 0 && !has_second_gate;  // air can leave through a gate of lower pressure

  text += sensor(0.5) + gate("left", pressure);
  if (chance(0.3)) text += fmt::format("flow_rate = {}\n", between(1e-7, 1e-6) * (is_solid(kind) ? 40 : 1));
  if (chance(0.2)) text += "hose = { length = 2, diameter = 0.005 }\n";
  if (chance(0.2)) text += fmt::format("close = {{ time = {} }}\n", between(100, 2000));
  if (has_second_gate)
    text += fmt::format("[[gate]]\nbox = [[0.6, 0.5, 0], [0.8, 0.5, 1]]\npressure = {}\n{}",
                        air + 0.8 * (pressure - air),
                        has_vent && chance(0.6) ? "open = { sensor = '0.5' }\n" : "");
  if (has_vent)
    text +=
        vent_at("right", air) + std::array{"", "membrane = true\n", "close = { wet = true }\n"}[random() % 3];
  if (has_vent && chance(0.3))
    text += fmt::format("[[vent]]\nbox = [[0.2, 0, 0], [0.4, 0, 1]]\npressure = {}\n",
                        air + 0.3 * (pressure - air));
  return made;
}

}  // namespace wetout::test
