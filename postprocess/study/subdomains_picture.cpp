#include <fmt/format.h>

#include <numbers>

#include "postprocess/spoken.hpp"
#include "postprocess/study/chart.hpp"
#include "postprocess/study/part_colours.hpp"
#include "postprocess/study/patches.hpp"

namespace wetout {
namespace {

using namespace figure;
using Message = PartitionStudy::Message;

constexpr int graph_width = 620, matrix_size = 320;
constexpr double matrix_left = width - side - matrix_size;

std::string spoken_bytes(double bytes) {
  if (bytes < 999.5) return fmt::format("{:.0f} B", bytes);
  return bytes < 999.5e3 ? fmt::format("{:.3g} kB", bytes / 1e3) : fmt::format("{:.3g} MB", bytes / 1e6);
}

std::string spoken_values(double values) { return spoken_bytes(values * sizeof(double)); }

Index largest_message(const PartitionStudy& study) {
  return study.messages.empty() ? 0 : std::ranges::max(study.messages, {}, &Message::values).values;
}

Colour halo_shade(Colour colour) { return blend(colour, colours::ink, 84); }

void draw_parts(const PosedScene& posed, const PartitionStudy& study, std::span<const Colour> tints, int top,
                int height, Image& image, Pen& pen) {
  const Portrait portrait(posed, inner_width, height);
  portrait.paint(image, side, top, [&](const Portrait::Sample& sample) {
    // On a fine mesh the halo is thinner than a pixel, and the border stands for it.
    const bool is_halo =
        sample.is_border || sample.mean_of([&](Index node) { return study.is_sent[node]; }) >= 0.5;
    return portrait.bordered(sample, is_halo ? halo_shade(tints[sample.part]) : tints[sample.part],
                             colours::paper);
  });
  const double widest = pen.width_of(std::to_string(count(tints) - 1), 1);
  for (const Patch& patch : find_patches(portrait)) {
    const double size = std::min(18.0, (2 * patch.room - 3) / std::max(widest, 1.0));
    if (size >= 9)
      pen.write_centred(std::to_string(patch.part), side + patch.heart.x, top + patch.heart.y, size,
                        colours::ink);
  }
  draw_axes(posed.view, width - side + 4, top + height + 8, pen);
}

/// On one of each part's larger patches, and for a part that is hidden, at the mean of its nodes.
std::vector<Vec3> place_parts(const Scene& scene, const PartitionStudy& study, const Portrait& portrait) {
  std::vector<Vec3> places(study.parts.size());
  for (Index node = 0; node < count(scene.parts); ++node)
    places[scene.parts[node]] +=
        portrait.project(scene.mesh.points[node]) / study.parts[scene.parts[node]].nodes;
  std::vector<std::vector<Patch>> patches(study.parts.size());
  for (const Patch& patch : find_patches(portrait)) patches[patch.part].push_back(patch);
  for (int part = 0; part < count(places); ++part) {
    std::vector<Patch>& own = patches[part];
    if (own.empty()) continue;
    const int largest = std::ranges::max(own, {}, &Patch::pixels).pixels;
    std::erase_if(own, [&](const Patch& patch) { return patch.pixels < 0.7 * largest; });
    // Parts that are tiles get those nearest to an ellipse, so that their lines do not hide each other.
    const double angle = 2 * std::numbers::pi * part / count(places);
    const Vec3 wanted{portrait.width() * (0.5 + 0.4 * std::sin(angle)),
                      portrait.height() * (0.5 - 0.45 * std::cos(angle))};
    places[part] =
        std::ranges::min(own, {}, [&](const Patch& patch) { return norm(patch.heart - wanted); }).heart;
  }
  return places;
}

void draw_graph(const PosedScene& posed, const PartitionStudy& study, std::span<const Colour> tints, int top,
                Image& image, Pen& pen) {
  const Portrait portrait(posed, graph_width, matrix_size);
  portrait.paint(image, side, top, [&](const Portrait::Sample& sample) {
    return portrait.bordered(sample, pale(tints[sample.part]), colours::paper);
  });
  std::vector<Vec3> places = place_parts(posed.scene, study, portrait);
  for (Vec3& place : places) place += {side, 1.0 * top};

  const double radius = std::min(11.0, 64 / std::sqrt(count(tints)));
  const Index largest = largest_message(study);
  const auto line_for = [&](Index values) {
    return Pen::Stroke{colours::faint, std::max(0.3, std::max(1.2, 0.7 * radius) * values / largest)};
  };
  for (const Message& message : study.messages)
    pen.stroke(std::array{places[message.from], places[message.to]}, line_for(message.values));
  for (int part = 0; part < count(tints) && radius >= 2; ++part) {
    if (study.parts[part].nodes == 0) continue;
    const Vec3 at = places[part];
    pen.fill({at.x - radius, at.y - radius, 2 * radius, 2 * radius}, tints[part], 1, radius);
    if (radius >= 8) pen.write_centred(std::to_string(part), at.x, at.y, radius + 1, colours::ink);
  }
  if (largest == 0) return;
  pen.write("Width by the bytes of a message", side, top + matrix_size + 20, label_size, colours::faint);
  Key key(pen, side, top + matrix_size + 46);
  for (const Index values : {largest, largest / 2, largest / 8}) {
    if (values > 0) key.add_line(line_for(values), spoken_values(values));
  }
}

/// Parts that share a pixel show their largest message.
void draw_matrix(const PartitionStudy& study, int top, Pen& pen) {
  const int parts = count(study.parts);
  const double cell = 1.0 * matrix_size / parts;
  const auto box_of = [&](int row, int column) {
    const auto edge = [&](int part) {
      return std::min(std::round(part * cell), matrix_size - 2.0 * (part < parts));
    };
    const auto span = [&](int part) {
      return std::max(2.0, edge(part + 1) - edge(part) - (cell >= 8 ? 1 : 0));
    };
    return Rectangle{matrix_left + edge(column), top + edge(row), span(column), span(row)};
  };
  ColourMap map = pressure_colours();
  std::ranges::reverse(map);
  const double largest = largest_message(study);
  pen.fill({matrix_left, 1.0 * top, matrix_size, matrix_size}, blend(colours::dry, colours::paper, 150));
  const bool has_room_for_figures =
      pen.width_of(fmt::format("{:.0f}", largest * sizeof(double)), 12) + 4 <= cell;
  std::vector<Message> messages = study.messages;
  std::ranges::stable_sort(messages, {}, &Message::values);
  for (const auto& [from, to, values] : messages) {
    const Rectangle box = box_of(from, to);
    pen.fill(box, colour_at(map, values / largest));
    if (!has_room_for_figures) continue;
    pen.write_centred(std::to_string(values * sizeof(double)), box.x + cell / 2, box.y + cell / 2, 12,
                      values > 0.4 * largest ? colours::paper : colours::ink);
  }
  for (int part = 0; part < parts; part += static_cast<int>(round_step(parts, parts <= 16 ? 16 : 8))) {
    const double middle = (part + 0.5) * cell;
    pen.write_centred(std::to_string(part), matrix_left + middle, top - 10, 12, colours::faint);
    pen.write_ending_at(std::to_string(part), matrix_left - 6, top + middle, 12, colours::faint);
  }
  if (largest == 0) return;
  const std::array<Tick, 3> ticks{{{0, "0"}, {0.5, spoken_values(largest / 2)}, {1, spoken_values(largest)}}};
  draw_colour_bar("From the row's part to the column's", map, ticks,
                  {matrix_left, top + matrix_size + 34.0, matrix_size, 14}, pen);
}

}  // namespace

Image draw_subdomains(const Scene& scene, const PartitionStudy& study, const std::string& method) {
  const PosedScene posed(scene);
  const std::vector<Colour> tints = colour_parts(study);
  const int parts_height = posed.height_for(inner_width, 520);
  const int key_row = static_cast<int>(header) + parts_height + 16;
  const int talk_top = key_row + 82;
  Image image{static_cast<int>(width), talk_top + matrix_size + 88};
  Pen pen(image);
  draw_heading(fmt::format("{}: {}", scene.name, method),
               fmt::format("Edge cut {}, imbalance {:.1f}%, {} per exchange in {} messages.",
                           spoken_count(study.edge_cut), 100 * study.imbalance(),
                           spoken_bytes(study.bytes_per_exchange()), spoken_count(count(study.messages))),
               pen);
  draw_parts(posed, study, tints, header, parts_height, image, pen);
  Key key(pen, side, key_row);
  key.add_patch(tints.front(), "a part's own nodes");
  key.add_patch(halo_shade(tints.front()), "those that it sends, which are in another part's halo");
  key.add_mark(gate_symbol, "gate");
  pen.write("Who talks to whom", side, talk_top - 36, 16, colours::ink);
  draw_graph(posed, study, tints, talk_top, image, pen);
  pen.write("Bytes per exchange", matrix_left, talk_top - 36, 16, colours::ink);
  draw_matrix(study, talk_top, pen);
  return image;
}

}  // namespace wetout
