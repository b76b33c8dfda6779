#include "mesh/formats/nastran/card.hpp"

#include "mesh/formats/text.hpp"

namespace wetout::nastran {
namespace {

constexpr std::size_t small_width = 8;
constexpr std::size_t data_columns = 72;

/// A tab advances to the next multiple of eight columns.
std::string_view take_columns(std::string_view& text, std::size_t width, bool has_tabs) {
  std::size_t end = std::min(width, text.size());
  if (has_tabs) {
    end = 0;
    for (std::size_t column = 0; column < width && end < text.size(); ++end) {
      column += text[end] == '\t' ? small_width - column % small_width : 1;
    }
  }
  const std::string_view field(text.data(), end);
  text.remove_prefix(end);
  return trimmed(field);
}

std::string_view marker_name(std::string_view marker) {
  return trimmed(marker.substr(marker.starts_with('+') || marker.starts_with('*') ? 1 : 0));
}

}  // namespace

CardLine::CardLine(std::string_view line) : rest(line.substr(0, line.find('$'))) {
  has_commas = rest.substr(0, data_columns).contains(',');
  if (!has_commas) {
    has_tabs = rest.contains('\t');
    head = take_columns(rest, small_width, has_tabs);
    return;
  }
  // A line that goes on from a trailing comma starts with data.
  rest = trimmed(rest);
  if (!is_digit(rest.front())) head = take_until(rest, ',');
}

bool CardLine::continues() const { return head.empty() || head.front() == '+' || head.front() == '*'; }

void Card::start(Place place) {
  place_ = place;
  fields_.clear();
  marker_ = {};
}

bool Card::is_continued_by(const CardLine& line) const {
  const std::string_view ours = marker_name(marker_);
  const std::string_view theirs = marker_name(line.head);
  // Seven characters fit after the sign.
  return ours.empty() || theirs.empty() ||
         std::ranges::equal(ours.substr(0, 7), theirs.substr(0, 7), {}, upper, upper);
}

void Card::add_line(const CardLine& line) {
  const bool large = line.head.starts_with('*') || line.head.ends_with('*');
  const std::size_t per_line = large ? 4 : 8;
  // A small line after half of a large pair starts a new row of eight.
  while (fields_.size() % per_line != 0) fields_.emplace_back(place_, 0);
  marker_ = {};
  if (line.has_commas) return add_free_fields(line.rest, per_line);
  std::string_view rest = line.rest;
  for (std::size_t k = 0; k < per_line; ++k) {
    fields_.push_back(take_columns(rest, large ? 2 * small_width : small_width, line.has_tabs));
    if (rest.empty()) return;
  }
  marker_ = take_columns(rest, small_width, line.has_tabs);
}

void Card::add_free_fields(std::string_view rest, std::size_t per_line) {
  const std::size_t start = fields_.size();
  while (!rest.empty() && (rest.back() == ',' || is_space(rest.back()))) rest.remove_suffix(1);
  do {
    fields_.push_back(take_until(rest, ','));
  } while (!rest.empty());
  // Some writers put a whole card on one long line, whose tenth field is then data.
  if (fields_.size() - start == per_line + 1 && !is_digit(fields_.back().front())) {
    marker_ = fields_.back();
    fields_.pop_back();
  }
}

}  // namespace wetout::nastran
