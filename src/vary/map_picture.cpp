#include "src/vary/map_picture.hpp"

#include <fmt/format.h>

#include "mesh/nearest.hpp"
#include "postprocess/spoken.hpp"
#include "postprocess/study/chart.hpp"
#include "postprocess/study/portrait.hpp"

namespace wetout {
namespace {

using namespace figure;

constexpr int most_marks = 1000;
constexpr Pen::Symbol last_symbol{0, 4, colours::vent};

/// Moves the chances of hidden nodes to the visible ones in front of them, so that a spot inside a solid or
/// under a ply shows too.
std::vector<double> seen_through(const Portrait& portrait, std::span<const Vec3> points,
                                 std::vector<double> chances) {
  const auto flat = [&](Index node) {
    const Vec3 pixel = portrait.project(points[node]);
    return Vec3{pixel.x, pixel.y, 0};
  };
  std::vector<std::uint8_t> is_visible(points.size());
  for (int y = 0; y < portrait.height(); ++y) {
    for (int x = 0; x < portrait.width(); ++x) {
      if (portrait.at(x, y).is_empty()) continue;
      for (const Index node : portrait.at(x, y).nodes) is_visible[node] = 1;
    }
  }
  std::vector<Index> visible;
  std::vector<Vec3> pixels;
  for (Index node = 0; node < count(points); ++node) {
    if (is_visible[node] == 0) continue;
    visible.push_back(node);
    pixels.push_back(flat(node));
  }
  if (visible.empty()) return chances;
  const PointSearch search(std::move(pixels));
  for (Index node = 0; node < count(points); ++node) {
    if (is_visible[node] != 0 || chances[node] == 0) continue;
    double& in_front = chances[visible[search.nearest(flat(node))]];
    in_front = std::max(in_front, chances[node]);
  }
  return chances;
}

/// From cream to crimson and on, so that the worst is darkest.
ColourMap chance_colours() {
  const ColourMap rising = pressure_colours();
  ColourMap map;
  for (int k = 0; k < count(map); ++k) map[k] = colour_at(rising, 0.92 - 0.75 * k / 255);
  return map;
}

std::string title(const StudyFindings& findings) {
  if (findings.with_dry_spot == 0) return "No sample has a dry spot.";
  return fmt::format("{} of the samples have a dry spot.", spoken_chance(findings.dry_spot.value));
}

}  // namespace

Image draw_dry_map(const Scene& scene, const StudyFindings& findings, std::span<const StudySample> samples) {
  const PosedScene posed(scene);
  const Portrait portrait(posed, static_cast<int>(inner_width), posed.height_for(inner_width, 640));
  const bool has_scale = findings.driest_chance > 0;
  const double below = header + portrait.height();
  Image image{static_cast<int>(width), static_cast<int>(below + (has_scale ? 134 : 64))};

  const std::vector<double> chances = seen_through(portrait, scene.mesh.points, findings.dry_chances);
  const ColourMap map = chance_colours();
  constexpr double thousandths = 1000;
  const double step = static_cast<double>(round_step(thousandths * findings.driest_chance, 5)) / thousandths;
  const int steps = std::max(1, static_cast<int>(std::ceil(findings.driest_chance / step - 1e-9)));
  portrait.paint(image, static_cast<int>(side), static_cast<int>(header), [&](const Portrait::Sample& place) {
    const double chance = place.mean_of([&](Index node) { return chances[node]; });
    return chance * findings.answered < 0.4 ? colours::dry : colour_at(map, chance / (steps * step));
  });

  Pen pen(image);
  draw_heading(fmt::format("{}: {} samples", scene.name, spoken_count(findings.answered)), title(findings),
               pen);
  for (int marks = 0; const StudySample& sample : samples) {
    if (!sample.is_filled() || ++marks > most_marks) continue;
    const Vec3 pixel = portrait.project(sample.last_filled);
    pen.mark(last_symbol, side + pixel.x, header + pixel.y, 0.6);
  }
  const double key_line = image.height - 32;
  Key key(pen, side, key_line);
  key.add_mark(gate_symbol, "gate");
  key.add_patch(colours::dry, "never in a dry spot");
  if (findings.filled() > 0) key.add_mark(last_symbol, "where a sample filled last");
  draw_axes(posed.view, width - side - 30, key_line + 6, pen);
  if (has_scale) {
    std::vector<Tick> ticks;
    for (int k = 0; k <= steps; ++k) ticks.push_back({1.0 * k / steps, spoken_chance(k * step)});
    draw_colour_bar("Chance that a place stays dry, seen through the part", map, ticks,
                    {side, below + 36, inner_width - 100, 14}, pen);
  }
  return image;
}

}  // namespace wetout
