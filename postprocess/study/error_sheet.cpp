#include <fmt/format.h>

#include "postprocess/spoken.hpp"
#include "postprocess/study/chart.hpp"
#include "postprocess/study/portrait.hpp"

namespace wetout {
namespace {

using namespace figure;

constexpr int gap = 6, caption = 28, profile_height = 46, footer = 122;
constexpr int decades = 12;
constexpr Pen::Stroke solution_line{colours::faint, 1, 1, true}, iterate_line{colours::ink, 1.6};

/// A log scale with more room for the first decades, in which news of the gates crosses the subdomains.
/// @param relative  to the solution's largest value
double paleness(double relative) {
  constexpr double knee = 0.25;  // in decades
  return std::log1p(std::max(0.0, -std::log10(relative)) / knee) / std::log1p(decades / knee);
}

double largest_size(std::span<const float> values) {
  float largest = 0;
  for (const float value : values) largest = std::max(largest, std::abs(value));
  return largest;
}

int columns_for(int panels) { return panels <= 4 ? std::clamp(panels, 1, 2) : panels <= 6 ? 3 : 4; }

Portrait portray(const Scene& scene, int columns) {
  const PosedScene posed(scene);
  const int wide = (static_cast<int>(inner_width) + gap) / columns - gap;
  return {posed, wide, posed.height_for(wide, std::min(wide, 520))};
}

/// For each column of pixels that shows some of the part, its x, and the field's mean down it as y.
std::vector<Vec3> profile_of(const Portrait& portrait, std::span<const float> field) {
  std::vector<Vec3> profile;
  for (int x = 0; x < portrait.width(); ++x) {
    double sum = 0;
    int samples = 0;
    for (int y = 0; y < portrait.height(); ++y) {
      if (portrait.at(x, y).is_empty()) continue;
      sum += portrait.at(x, y).mean_of([&](Index node) { return field[node]; });
      ++samples;
    }
    if (samples > 0) profile.push_back({x + 0.5, sum / samples});
  }
  return profile;
}

void draw_scale(const std::string& meaning, ColourMap map, double left, double top, Pen& pen) {
  std::ranges::reverse(map);
  std::vector<Tick> ticks;
  for (const int exponent : {-decades, -6, -4, -2, -1, 0})
    ticks.push_back({1 - paleness(std::pow(10, exponent)), power_of_ten(exponent)});
  ticks.insert(ticks.end() - 1, {1 - paleness(0.5), "0.5"});
  draw_colour_bar(meaning, map, ticks, {left, top, inner_width / 2 - 18, 14}, pen);
}

}  // namespace

struct ErrorSheet::Parts {
  Parts(const Scene& scene, std::string method, std::span<const float> solution, int panels)
      : subject(scene.name + ": " + std::move(method)),
        largest_solution(std::max(largest_size(solution), 1e-300)),
        columns(columns_for(panels)),
        portrait(portray(scene, columns)),
        solution_profile(profile_of(portrait, solution)) {}

  /// Returns where the new rows start.
  int lengthen(int rows) {
    image.pixels.resize(image.pixels.size() + static_cast<std::size_t>(rows) * image.width, colours::paper);
    return std::exchange(image.height, image.height + rows);
  }

  void draw_field(std::span<const float> error, int left, int top) {
    portrait.paint(image, left, top, [&](const Portrait::Sample& sample) {
      const double value = sample.mean_of([&](Index node) { return error[node]; }) / largest_solution;
      return portrait.bordered(sample, colour_at(value < 0 ? too_high : too_low, paleness(std::abs(value))),
                               colours::ink);
    });
  }

  void draw_profile(std::span<const float> error, double left, double foot, Pen& pen) const {
    double highest = 1e-9 * largest_solution;
    for (const Vec3 point : solution_profile) highest = std::max(highest, point.y);
    const auto pixel = [&](Vec3 point) {
      return Vec3{left + point.x, foot - (profile_height - 4) * std::clamp(point.y / highest, -0.1, 1.15)};
    };
    std::vector<Vec3> solution = solution_profile;
    std::vector<Vec3> iterate = profile_of(portrait, error);
    for (Index k = 0; k < count(solution); ++k) {
      iterate[k] = pixel({solution[k].x, solution[k].y - iterate[k].y});
      solution[k] = pixel(solution[k]);
      const double shortfall = iterate[k].y - solution[k].y;
      pen.fill({solution[k].x - 0.5, solution[k].y, 1, shortfall},
               colour_at(shortfall < 0 ? too_high : too_low, 0.7));
    }
    pen.stroke(solution, solution_line);
    pen.stroke(iterate, iterate_line);
  }

  std::string subject;
  double largest_solution;
  int columns;
  Portrait portrait;
  std::vector<Vec3> solution_profile;
  ColourMap too_low = shades_of_hue(12), too_high = shades_of_hue(255);
  Image image{static_cast<int>(width), static_cast<int>(header) - 8};
  int drawn = 0;
};

// NOLINTNEXTLINE(performance-unnecessary-value-param): a caller that moves the solution in is rid of it
ErrorSheet::ErrorSheet(const Scene& scene, std::string method, std::vector<float> solution, int panels)
    : with_(std::make_unique<Parts>(scene, std::move(method), solution, panels)) {}

ErrorSheet::~ErrorSheet() = default;

void ErrorSheet::add(int iteration, std::span<const float> error) {
  Parts& sheet = *with_;
  const int wide = sheet.portrait.width();
  const int column = sheet.drawn++ % sheet.columns;
  const int row_height = caption + sheet.portrait.height() + profile_height + gap;
  if (column == 0) sheet.lengthen(row_height);
  const int left = static_cast<int>(side) + column * (wide + gap);
  const int top = sheet.image.height - row_height + caption;
  sheet.draw_field(error, left, top);
  Pen pen(sheet.image);
  sheet.draw_profile(error, left, sheet.image.height - gap, pen);
  pen.write("Iteration " + spoken_count(iteration), left + 8, top - 6, label_size, colours::ink);
  pen.write_ending_at(fmt::format("max {:.2g}", largest_size(error) / sheet.largest_solution),
                      left + wide - 10, top - 6, 12, colours::faint);
}

Image ErrorSheet::finish() {
  Parts& sheet = *with_;
  const double bottom = sheet.lengthen(footer);
  Pen pen(sheet.image);
  draw_heading(sheet.subject, "The error as CG goes on, over the solution's largest value", pen);
  draw_scale("The iterate is too low by", sheet.too_low, side, bottom + 36, pen);
  draw_scale("The iterate is too high by", sheet.too_high, width / 2 + 18, bottom + 36, pen);
  Key key(pen, side, bottom + 96);
  key.add_mark(gate_symbol, "gate");
  key.add_line(solution_line, "the solution");
  key.add_line(iterate_line, "the iterate (curves are means down the picture above them)");
  return sheet.image;
}

}  // namespace wetout
