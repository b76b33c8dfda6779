#include "postprocess/report/pen.hpp"

#include <cairo-ft.h>
#include <cairo.h>

#include <numbers>
#include <stdexcept>

#include "mesh/formats/text.hpp"
#include "postprocess/report/embedded.hpp"

namespace wetout {
namespace {

/// It lives as long as the program, since Cairo keeps fonts in a cache.
cairo_font_face_t* font() {
  static cairo_font_face_t* const face = [] {
    static FT_Library library = nullptr;
    FT_Face outlines = nullptr;
    const auto* bytes = reinterpret_cast<const FT_Byte*>(embedded::font().data());
    if (FT_Init_FreeType(&library) != 0 ||
        FT_New_Memory_Face(library, bytes, std::ssize(embedded::font()), 0, &outlines) != 0)
      throw std::runtime_error("the picture's font cannot be loaded.");
    return cairo_ft_font_face_create_for_ft_face(outlines, FT_LOAD_NO_HINTING);
  }();
  return face;
}

void use_colour(cairo_t* cairo, Colour colour, double opacity) {
  cairo_set_source_rgba(cairo, (colour >> 16U & 255U) / 255.0, (colour >> 8U & 255U) / 255.0,
                        (colour & 255U) / 255.0, opacity);
}

}  // namespace

struct Pen::Libraries {
  cairo_surface_t* surface;
  cairo_t* cairo;

  explicit Libraries(cairo_surface_t* target) : surface(target), cairo(cairo_create(target)) {}
};

Pen::Pen(Image& image)
    : with_(std::make_unique<Libraries>(cairo_image_surface_create_for_data(
          reinterpret_cast<unsigned char*>(image.pixels.data()), CAIRO_FORMAT_RGB24, image.width,
          image.height, 4 * image.width))) {
  cairo_set_font_face(with_->cairo, font());
  cairo_font_options_t* options = cairo_font_options_create();
  cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
  cairo_set_font_options(with_->cairo, options);
  cairo_font_options_destroy(options);
}

Pen::~Pen() {
  cairo_destroy(with_->cairo);
  cairo_surface_destroy(with_->surface);
}

// After a text that is not UTF-8, such as a file's name, Cairo would draw nothing more.
double Pen::width_of(const std::string& text, double size) {
  cairo_text_extents_t extents{};
  cairo_set_font_size(with_->cairo, size);
  cairo_text_extents(with_->cairo, valid_utf8(text).c_str(), &extents);
  return extents.x_advance;
}

std::string Pen::shortened(std::string text, double size, double width) {
  if (width_of(text, size) <= width) return text;
  const auto drop_letter = [&] {
    while (text.size() > 1 && (text.back() & 0xC0) == 0x80) text.pop_back();
    text.pop_back();
  };
  while (!text.empty() && (count(text) > width || width_of(text, size) + size > width)) drop_letter();
  return text + "…";
}

void Pen::write(const std::string& text, double x, double y, double size, Colour colour) {
  cairo_set_font_size(with_->cairo, size);
  use_colour(with_->cairo, colour, 1);
  cairo_move_to(with_->cairo, std::round(x), std::round(y + 0.36 * size));
  cairo_show_text(with_->cairo, valid_utf8(text).c_str());
  cairo_new_path(with_->cairo);
}

void Pen::write_centred(const std::string& text, double x, double y, double size, Colour colour) {
  write(text, x - width_of(text, size) / 2, y, size, colour);
}

void Pen::write_ending_at(const std::string& text, double x, double y, double size, Colour colour) {
  write(text, x - width_of(text, size), y, size, colour);
}

void Pen::stroke(std::span<const Vec3> points, const Stroke& style) {
  cairo_t* cairo = with_->cairo;
  cairo_save(cairo);
  for (const Vec3 point : points) cairo_line_to(cairo, point.x, point.y);
  const std::array dashes{4 * style.width, 3 * style.width};
  if (style.is_dashed) cairo_set_dash(cairo, dashes.data(), count(dashes), 0);
  if (points.size() > 2) cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
  cairo_set_line_width(cairo, style.width);
  use_colour(cairo, style.colour, style.opacity);
  cairo_stroke(cairo);
  cairo_restore(cairo);
}

void Pen::line(double from_x, double from_y, double to_x, double to_y, Colour colour) {
  stroke(std::array{Vec3{from_x, from_y}, Vec3{to_x, to_y}}, {colour});
}

void Pen::fill_polygon(std::span<const Vec3> corners, Colour colour, double opacity) {
  for (const Vec3 corner : corners) cairo_line_to(with_->cairo, corner.x, corner.y);
  use_colour(with_->cairo, colour, opacity);
  cairo_fill(with_->cairo);
}

void Pen::fill(Rectangle box, Colour colour, double opacity, double radius) {
  cairo_t* cairo = with_->cairo;
  if (radius == 0) cairo_rectangle(cairo, box.x, box.y, box.width, box.height);
  for (int corner = 0; corner < 4 && radius > 0; ++corner) {
    cairo_arc(cairo, box.x + (corner % 3 == 0 ? box.width - radius : radius),
              box.y + (corner < 2 ? box.height - radius : radius), radius, corner * std::numbers::pi / 2,
              (corner + 1) * std::numbers::pi / 2);
  }
  use_colour(cairo, colour, opacity);
  cairo_fill(cairo);
}

void Pen::mark(const Symbol& symbol, double x, double y, double opacity) {
  cairo_t* cairo = with_->cairo;
  if (symbol.corners == 0) cairo_arc(cairo, x, y, symbol.radius, 0, 2 * std::numbers::pi);
  for (int corner = 0; corner < symbol.corners; ++corner) {
    const double angle = 2 * std::numbers::pi * corner / symbol.corners;
    cairo_line_to(cairo, x + symbol.radius * std::sin(angle), y - symbol.radius * std::cos(angle));
  }
  cairo_close_path(cairo);
  cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
  cairo_set_line_width(cairo, symbol.is_hollow ? 5.5 : 3.5);
  use_colour(cairo, colours::paper, opacity);
  cairo_stroke_preserve(cairo);
  cairo_set_line_width(cairo, 2.5);
  use_colour(cairo, symbol.inside, opacity);
  symbol.is_hollow ? cairo_stroke(cairo) : cairo_fill(cairo);
}

}  // namespace wetout
