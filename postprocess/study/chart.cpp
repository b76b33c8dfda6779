#include "postprocess/study/chart.hpp"

#include "postprocess/spoken.hpp"

namespace wetout {

std::string power_of_ten(int exponent) {
  constexpr std::array raised{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  if (exponent == 0) return "1";
  std::string text = "10";
  for (const char sign : std::to_string(exponent)) text += sign == '-' ? "⁻" : raised[sign - '0'];
  return text;
}

std::int64_t round_step(double span, int steps) {
  for (std::int64_t power = 1;; power *= 10) {
    for (const std::int64_t step : {power, 2 * power, 5 * power}) {
      if (static_cast<double>(step * steps) >= span) return step;
    }
  }
}

Chart::Axis Chart::counting_axis(double high, int most_steps, std::string title) {
  Axis axis{0, std::max(high, 1.0), std::move(title)};
  for (std::int64_t tick = 0; static_cast<double>(tick) <= axis.high;
       tick += round_step(axis.high, most_steps))
    axis.ticks.emplace_back(tick, spoken_count(tick));
  return axis;
}

Chart::Chart(Rectangle area, Axis across, Axis up, Pen& pen)
    : area_(area), across_(std::move(across)), up_(std::move(up)) {
  using figure::label_size;
  const double bottom = area.y + area.height;
  for (const auto& [value, label] : across_.ticks) {
    const double x = std::round(at(value, up_.low).x);
    pen.fill({x, area.y, 1, area.height}, colours::dry);
    pen.write_centred(label, x, bottom + 16, label_size, colours::ink);
  }
  for (const auto& [value, label] : up_.ticks) {
    const double y = std::round(at(across_.low, value).y);
    pen.fill({area.x, y, area.width, 1}, colours::dry);
    pen.write_ending_at(label, area.x - 8, y, label_size, colours::ink);
  }
  pen.fill({area.x, area.y, 1, area.height}, colours::faint);
  pen.fill({area.x, bottom, area.width, 1}, colours::faint);
  pen.write_centred(across_.title, area.x + area.width / 2, bottom + 40, label_size, colours::faint);
  pen.write(up_.title, figure::side, area.y - 22, label_size, colours::faint);
}

Vec3 Chart::at(double x, double y) const {
  return {area_.x + area_.width * (x - across_.low) / (across_.high - across_.low),
          area_.y + area_.height * (up_.high - y) / (up_.high - up_.low)};
}

}  // namespace wetout
