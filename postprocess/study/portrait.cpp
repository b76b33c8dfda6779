#include "postprocess/study/portrait.hpp"

namespace wetout {
namespace {

constexpr double margin = 8;  // leaves room for a gate's mark

/// Of each gate, the node that is nearest to the mean of its nodes.
std::vector<Vec3> place_gates(std::span<const Vec3> points, std::span<const int> gate_of_node, int gates) {
  std::vector<std::vector<Vec3>> members(gates);
  for (Index node = 0; node < count(points); ++node) {
    if (gate_of_node[node] != no_port) members[gate_of_node[node]].push_back(points[node]);
  }
  std::vector<Vec3> places;
  for (const std::vector<Vec3>& gate : members) {
    if (gate.empty()) continue;
    const Vec3 mean = std::accumulate(gate.begin(), gate.end(), Vec3{}) / count(gate);
    places.push_back(std::ranges::min(gate, {}, [&](Vec3 point) { return norm(point - mean); }));
  }
  return places;
}

/// The part with the most weight. The nearest node's would make a straight border a zigzag.
int heaviest_part(const Portrait::Sample& sample, std::span<const int> part_of_node) {
  int heaviest = Portrait::Sample::no_part;
  double most = 0;
  for (const Index corner : sample.nodes) {
    const double weight =
        sample.mean_of([&](Index node) { return part_of_node[node] == part_of_node[corner]; });
    if (weight <= most) continue;
    most = weight;
    heaviest = part_of_node[corner];
  }
  return heaviest;
}

}  // namespace

PosedScene::PosedScene(const Scene& whole) : scene(whole), gate_of_node(whole.ports) {
  std::ranges::replace_if(gate_of_node, [&](int port) { return port >= scene.gates; }, no_port);
  gate_places = place_gates(scene.mesh.points, gate_of_node, scene.gates);
  surface = find_surface(scene.mesh, gate_of_node);
  view = choose_pose(scene.mesh, surface, scene.mesh.bounds()).above;
  aspect = aspect_in_view(scene.mesh.points, view);
}

int PosedScene::height_for(double width, double tallest) const {
  return static_cast<int>(std::clamp((width - 2 * margin) * aspect + 2 * margin + 1, 5 * margin, tallest));
}

Portrait::Portrait(const PosedScene& posed, int width, int height)
    : width_(width),
      height_(height),
      boldness_(width < 400 ? 0.65 : 1),
      raster_(posed.scene.mesh.points, posed.view, {0, 0, 1.0 * fineness * width, 1.0 * fineness * height},
              fineness * margin),
      samples_(index(0, fineness * height)) {
  sample_triangles(posed.surface);
  sample_lines(posed);
  if (!posed.scene.parts.empty()) find_parts(posed.scene.parts);
  for (const Surface::Edge& edge : posed.surface.outline) add_line(edge, boldness_, colours::ink, 0.9);
  add_gates(posed);
}

void Portrait::sample_triangles(const Surface& surface) {
  for (const std::array<Index, 3>& triangle : surface.triangles) {
    const std::optional<Facet> facet = raster_.facet(triangle);
    if (!facet) continue;
    const Plane first = facet->through({1, 0, 0});
    const Plane second = facet->through({0, 1, 0});
    Sample sample{.nodes = facet->nodes, .shade = static_cast<std::uint16_t>(facet->shade())};
    raster_.fill(*facet, [&](int x, int y) {
      const auto a = static_cast<float>(first(x, y));
      const auto b = static_cast<float>(second(x, y));
      sample.weights = {a, b, 1 - a - b};
      samples_[index(x, y)] = sample;
    });
  }
}

/// A dark casing sets a line off from a surface of its own colour.
void Portrait::sample_lines(const PosedScene& posed) {
  const double width = boldness_ * (posed.surface.triangles.empty() ? 10 : 2.6);
  for (const auto& [wider, shade] : {std::pair<double, std::uint16_t>(1.4 * boldness_, 110), {0, 0}}) {
    for (const Index line : posed.surface.lines) {
      const std::span<const Index> ends = posed.scene.mesh.elements.nodes(line);
      Sample sample{.nodes = {ends[0], ends[1], ends[1]}, .shade = shade};
      raster_.trace({ends[0], ends[1]}, fineness * (width + wider), 4 * fineness,
                    [&](int x, int y, double share, double cover) {
                      sample.weights = {static_cast<float>(1 - share), static_cast<float>(share), 0};
                      // A line's round end must not hide the line before it.
                      Sample& there = samples_[index(x, y)];
                      const bool is_taken = there.shade == sample.shade && !there.is_empty() &&
                                            there.nodes[1] == there.nodes[2];
                      if (cover >= 0.5 && (!is_taken || (share > 0 && share < 1))) there = sample;
                    });
    }
  }
}

void Portrait::find_parts(std::span<const int> part_of_node) {
  double covered = 0;
  for (Sample& sample : samples_) {
    if (sample.is_empty()) continue;
    sample.part = heaviest_part(sample, part_of_node);
    ++covered;
  }
  // The margin is empty, so no border runs round from the end of one row to the start of the next.
  double crossings = 0;
  for (std::size_t k = 0; k + index(0, 1) < samples_.size(); ++k) {
    for (Sample* next : {&samples_[k + 1], &samples_[k + index(0, 1)]}) {
      if (samples_[k].is_empty() || next->is_empty() || next->part == samples_[k].part) continue;
      samples_[k].is_border = next->is_border = true;
      ++crossings;
    }
  }
  border_strength_ = in_256ths(0.85 / (1 + 7 * crossings / std::max(covered, 1.0)));
}

void Portrait::add_line(Surface::Edge ends, double width, Colour colour, double opacity) {
  raster_.trace(ends, fineness * width, fineness * (1 + width),
                [&](int x, int y, double /*share*/, double cover) {
                  dabs_.push_back({index(x, y), colour, in_256ths(opacity * std::min(cover, 1.0))});
                });
}

void Portrait::add_gates(const PosedScene& posed) {
  const auto is_gate = [&](Index node) { return posed.gate_of_node[node] != no_port; };
  for (std::size_t k = 0; k < samples_.size(); ++k) {
    if (!samples_[k].is_empty() && std::ranges::all_of(samples_[k].nodes, is_gate))
      dabs_.push_back({k, colours::gate, 256});
  }
  for (const Surface::Edge& edge : posed.surface.port_edges) add_line(edge, 5 * boldness_, colours::gate, 1);
  for (Index node = 0; node < count(posed.gate_of_node); ++node) {
    if (is_gate(node)) add_line({node, node}, 5 * boldness_, colours::gate, 1);
  }
  for (const Vec3 place : posed.gate_places) gate_places_.push_back(raster_.project(place));
}

void Portrait::develop(std::vector<Colour> fine, Image& image, int left, int top) const {
  for (const Dab& dab : dabs_) fine[dab.sample] = blend(fine[dab.sample], dab.colour, dab.cover);
  static_assert(fineness == 2);
  const auto pair_from = [&](int x, int y) { return blend(fine[index(x, y)], fine[index(x + 1, y)], 128); };
  for (int y = 0; y < height_; ++y) {
    for (int x = 0; x < width_; ++x)
      image.at(left + x, top + y) = blend(pair_from(2 * x, 2 * y), pair_from(2 * x, 2 * y + 1), 128);
  }
  Pen pen(image);
  Pen::Symbol symbol = figure::gate_symbol;
  symbol.radius *= boldness_;
  for (const Vec3 at : gate_places_)
    pen.mark(symbol, left + at.x / fineness, top + at.y / fineness,
             raster_.is_visible(at, 8 * fineness) ? 1 : 0.45);
}

}  // namespace wetout
