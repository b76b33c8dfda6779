#include "mesh/formats/file_cursor.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "mesh/formats/text.hpp"

namespace wetout {

bool FileCursor::at_end() {
  while (position_ < text_.size() && is_space(text_[position_])) ++position_;
  return position_ == text_.size();
}

void FileCursor::skip_past(std::string_view marker) {
  const std::size_t found = text_.find(marker, position_);
  if (found == std::string_view::npos) fail_at_end();
  position_ = found + marker.size();
}

std::string_view FileCursor::word() {
  if (at_end()) fail_at_end();
  const std::size_t start = position_;
  const std::size_t end = std::min(start + longest_word, text_.size());
  while (position_ < end && !is_space(text_[position_])) ++position_;
  return text_.substr(start, position_ - start);
}

std::string_view FileCursor::line() {
  std::string_view unread = text_.substr(position_);
  std::string_view rest = sources_.take_line(unread);
  position_ = text_.size() - unread.size();
  while (!rest.empty() && is_space(rest.back())) rest.remove_suffix(1);
  return rest;
}

void FileCursor::end_line() {
  const Place start = place();
  if (!line().empty()) {
    sources_.fail(
        start, fmt::format("this line of {} has too many values, or the one before it too few.", section_));
  }
}

void FileCursor::accept_number(const char* end, bool parsed, std::string_view expected) {
  const auto next = static_cast<std::size_t>(end - text_.data());
  if (!parsed || (next < text_.size() && !is_space(*end))) {
    const std::string found = excerpt(word());
    fail(fmt::format("expected {} in {}, but found \"{}\".", expected, section_, found));
  }
  position_ = next;
}

std::int64_t FileCursor::integer() {
  if (at_end()) fail_at_end();
  std::int64_t value = 0;
  const auto result = std::from_chars(text_.data() + position_, text_.data() + text_.size(), value);
  accept_number(result.ptr, result.ec == std::errc(), "a whole number");
  return value;
}

double FileCursor::real() {
  if (at_end()) fail_at_end();
  if (text_[position_] == '+') ++position_;
  double value = 0;
  const auto result = fast_float::from_chars(text_.data() + position_, text_.data() + text_.size(), value);
  accept_number(result.ptr, result.ec == std::errc(), "a number");
  return value;
}

void FileCursor::fail_at_end() const {
  sources_.fail(sources_.end(),
                fmt::format("the file ends inside {}. It was cut short: copy or export it again.", section_));
}

}  // namespace wetout
