#include "mesh/formats/text.hpp"

#include <fast_float/fast_float.h>

#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

namespace wetout {

std::optional<double> parse_real(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const char* end = text.data() + text.size();
  auto result = fast_float::from_chars(text.data(), end, value);
  std::array<char, 64> respelt;
  if (result.ec == std::errc() && result.ptr != end && text.size() < respelt.size()) {
    const char mark = upper(*result.ptr);
    if (mark != 'D' && mark != '+' && mark != '-') return std::nullopt;
    char* next = std::copy(text.data(), result.ptr, respelt.data());
    *next = 'e';
    end = std::copy(result.ptr + (mark == 'D' ? 1 : 0), end, next + 1);
    result = fast_float::from_chars(respelt.data(), end, value);
  }
  if (result.ec != std::errc() || result.ptr != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::string in_capitals(std::string_view text) {
  std::string capitals(text);
  std::ranges::transform(capitals, capitals.begin(), upper);
  return capitals;
}

std::string excerpt(std::string_view text) {
  std::string start(text.substr(0, 40));
  std::ranges::replace_if(start, [](char c) { return c < ' ' || c > '~'; }, '?');
  return start;
}

std::string valid_utf8(const std::string& text) {
  using nlohmann::json;
  return json::parse(json(text).dump(-1, ' ', false, json::error_handler_t::replace));
}

}  // namespace wetout
