#include "postprocess/study/gate_map.hpp"

#include <algorithm>
#include <cmath>

#include "postprocess/study/portrait.hpp"

namespace wetout {
namespace {

using namespace figure;

constexpr Pen::Symbol vent_symbol{3, 9, colours::vent}, site_symbol{0, 2, colours::ink};

/// Shepard's interpolation, blurred over half the distance between the sites. A gate on an edge has half the
/// room, which says little about the fabric a step further in.
std::vector<float> interpolate(const std::vector<GateMap::Site>& sites, const PosedScene& posed) {
  const Scene& scene = posed.scene;
  std::vector<double> says(sites.size(), 1);
  for (const Surface::Edge& edge : posed.surface.outline) {
    for (Index k = 0; k < count(sites); ++k) {
      if (sites[k].at == scene.mesh.points[edge[0]] || sites[k].at == scene.mesh.points[edge[1]])
        says[k] = 0.01;
    }
  }
  double blur = 1e-18;
  for (const GateMap::Site& site : sites) {
    double nearest = sites.size() > 1 ? never : 1;
    for (const GateMap::Site& other : sites) {
      if (&other != &site) nearest = std::min(nearest, dot(other.at - site.at, other.at - site.at));
    }
    blur += nearest / count(sites);
  }
  std::vector<float> values(scene.mesh.points.size());
  for (Index node = 0; node < count(values); ++node) {
    double weights = 0;
    double sum = 0;
    for (Index k = 0; k < count(sites); ++k) {
      const GateMap::Site& site = sites[k];
      const Vec3 way = site.at - scene.mesh.points[node];
      const double nearness = 1 / (1 + dot(way, way) / (2 * blur));
      const double weight = says[k] * nearness * nearness * nearness * nearness * nearness;
      weights += weight;
      sum += weight * site.value;
    }
    values[node] = static_cast<float>(sum / weights);
  }
  return values;
}

}  // namespace

Image draw_gate_map(Scene scene, const GateMap& map) {
  std::vector<GateMap::Site> sites = map.sites;
  std::erase_if(sites, [](const GateMap::Site& site) { return !std::isfinite(site.value); });
  std::ranges::sort(sites, {}, &GateMap::Site::value);
  // The worst tenth, in corners and on edges, would take up most of the scale.
  const double least = sites.empty() ? 0 : sites.front().value;
  const double span =
      std::max(sites.empty() ? 1 : sites[sites.size() * 9 / 10].value - least, 1e-9 * least + 1e-12);
  const std::vector<int> allowed = std::exchange(scene.ports, std::vector(scene.ports.size(), no_port));
  ColourMap shades = time_colours();
  std::ranges::reverse(shades);
  const auto colour_of = [&](double value) {
    return shades[static_cast<int>(255.5 * std::clamp((value - least) / span, 0.0, 1.0))];
  };

  const PosedScene posed(scene);
  const std::vector<float> values = interpolate(sites, posed);
  const Portrait portrait(posed, inner_width, posed.height_for(inner_width, 600));
  const double bottom = header + portrait.height();
  Image image{static_cast<int>(width), static_cast<int>(bottom + 128)};
  portrait.paint(image, side, header, [&](const Portrait::Sample& sample) {
    if (sites.empty() || sample.mean_of([&](Index node) { return allowed[node] != no_port; }) < 0.5)
      return colours::dry;
    return colour_of(sample.mean_of([&](Index node) { return values[node]; }));
  });

  Pen pen(image);
  draw_heading(scene.name, map.title, pen);
  const auto mark = [&](const Pen::Symbol& symbol, Vec3 point) {
    const Vec3 at = portrait.project(point);
    pen.mark(symbol, side + at.x, header + at.y);
  };
  for (const GateMap::Site& site : sites) {
    const Vec3 at = portrait.project(site.at);
    pen.fill({side + at.x - 3, header + at.y - 3, 6, 6}, colours::ink, 0.5, 3);
    pen.fill({side + at.x - 2.2, header + at.y - 2.2, 4.4, 4.4}, colour_of(site.value), 1, 2.2);
  }
  for (const Vec3 vent : map.vents) mark(vent_symbol, vent);
  for (const Vec3 gate : map.gates) mark(gate_symbol, gate);
  draw_axes(posed.view, side + inner_width + 4, bottom, pen);

  std::vector<Tick> ticks;
  for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0})
    ticks.push_back({share, map.in_words(least + share * span) + (share == 1 ? " or more" : "")});
  draw_colour_bar(map.legend, shades, ticks, {side, bottom + 42, inner_width, 14}, pen);
  Key key(pen, side, bottom + 102);
  key.add_mark(gate_symbol, "gate");
  if (!map.vents.empty()) key.add_mark(vent_symbol, "vent");
  key.add_mark(site_symbol, "a place that was tried");
  if (std::ranges::contains(allowed, no_port) && scene.mesh.dimension() < 3)
    key.add_patch(colours::dry, "no gate allowed");
  return image;
}

}  // namespace wetout
