#include <fmt/format.h>

#include "postprocess/spoken.hpp"
#include "postprocess/study/chart.hpp"
#include "postprocess/study/pictures.hpp"

namespace wetout {
namespace {

using namespace figure;

constexpr Rectangle plot{side + 56, header + 32, inner_width - 76, 420};
constexpr Pen::Stroke residual_line{colours::vent, 2.4}, bound_line{colours::ink, 1.6, 1, true};
constexpr int most_marked = 60;
constexpr double least_residual = 1e-18;  // stands for an exact zero

Chart::Axis decades_axis(std::span<const double> exponents) {
  Chart::Axis axis{-1, 0.5, "Residual, over the first"};
  for (const double exponent : exponents) {
    axis.low = std::min(axis.low, std::floor(exponent));
    axis.high = std::max(axis.high, exponent + 0.2);
  }
  const std::int64_t step = round_step(axis.high - axis.low, 14);
  for (auto exponent = static_cast<int>(axis.low); exponent <= axis.high; ++exponent) {
    if (exponent % step == 0) axis.ticks.emplace_back(exponent, power_of_ten(exponent));
  }
  return axis;
}

/// On a log scale the bound is a straight line, which ends where it leaves the chart.
void draw_bound(const Chart& chart, double condition, double last_iteration, double lowest, Pen& pen) {
  const double start = std::log10(2.0);
  const double fall = std::log10((std::sqrt(condition) + 1) / (std::sqrt(condition) - 1));
  const double drop = std::min(start - lowest, fall * last_iteration);
  pen.stroke(std::array{chart.at(0, start), chart.at(drop / fall, start - drop)}, bound_line);
}

}  // namespace

Image draw_residuals(const std::string& name, const std::string& method, std::span<const double> residuals,
                     double condition) {
  std::vector<double> exponents;
  for (const double residual : residuals) {
    if (!std::isfinite(residual)) break;
    exponents.push_back(std::log10(std::max(residual, least_residual)));
  }
  const int iterations = std::max(0, count(exponents) - 1);
  const double bottom = plot.y + plot.height;
  Image image{static_cast<int>(width), static_cast<int>(bottom + 100)};
  Pen pen(image);
  draw_heading(
      fmt::format("{}: {}", name, method),
      fmt::format("The residual after {} iteration{} of CG is {:.2g} of the first.", spoken_count(iterations),
                  iterations == 1 ? "" : "s", exponents.empty() ? 1 : residuals[iterations]),
      pen);
  const Chart::Axis across = Chart::counting_axis(iterations, 10, "Iteration n");
  const Chart::Axis up = decades_axis(exponents);
  const Chart chart(plot, across, up, pen);

  std::vector<Vec3> history;
  for (const double exponent : exponents) history.push_back(chart.at(count(history), exponent));
  pen.stroke(history, residual_line);
  for (int k = 0; k < count(history) && iterations <= most_marked; ++k)
    pen.mark({0, 3.5, residual_line.colour}, history[k].x, history[k].y);
  Key key(pen, side, bottom + 74);
  key.add_line(residual_line, "residual");
  if (std::isfinite(condition) && condition >= 1) {
    draw_bound(chart, condition, across.high, up.low, pen);
    const std::string value =
        condition < 1000 ? fmt::format("{:.3g}", condition) : spoken_count(std::llround(condition));
    key.add_line(
        bound_line,
        "bound on the error's energy norm, 2((√κ − 1)/(√κ + 1))ⁿ, for the condition number κ = " + value);
  }
  return image;
}

}  // namespace wetout
