#pragma once
#include "postprocess/report/figure.hpp"

namespace wetout {

/// Such as 10⁻⁶, but 1 for a power of 0.
std::string power_of_ten(int exponent);
/// The least of 1, 2, 5, 10, 20 and so on that goes into `span` at most that many times.
std::int64_t round_step(double span, int steps);

/// Linear axes and their grid in a rectangle, with the labels outside it.
class Chart {
 public:
  struct Axis {
    double low, high;
    std::string title;
    std::vector<std::pair<double, std::string>> ticks{};
  };
  /// From zero, with round ticks.
  static Axis counting_axis(double high, int most_steps, std::string title);

  Chart(Rectangle area, Axis across, Axis up, Pen& pen);

  /// The pixel of those values.
  [[nodiscard]] Vec3 at(double x, double y) const;

 private:
  Rectangle area_;
  Axis across_, up_;
};

}  // namespace wetout
