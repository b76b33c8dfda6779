#include "postprocess/report/html.hpp"

#include <fmt/format.h>

namespace wetout {
namespace {

constexpr std::string_view head = R"(<!doctype html>
<!-- made by wetout -->
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{{title}} · wetout</title>
<style>{{style}}{{own_style}}</style>
</head>
)";

}  // namespace

std::string html_text(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    if (std::string_view("<>&\"'").find(c) == std::string_view::npos) {
      safe += c;
    } else {
      safe += fmt::format("&#{};", static_cast<int>(c));
    }
  }
  return safe;
}

std::string html_json(const Json& json) {
  std::string safe;
  for (const char c : json.dump(-1, ' ', false, Json::error_handler_t::replace))
    safe += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
  return safe;
}

std::string fill_page(std::string_view body, const std::map<std::string_view, std::string_view>& values) {
  const std::string whole = fmt::format("{}{}</html>\n", head, body);
  std::string_view page = whole;
  std::size_t size = page.size();
  for (const auto& [name, value] : values) size += 2 * value.size();
  std::string filled;
  filled.reserve(size);
  for (std::size_t open = 0; (open = page.find("{{")) != std::string_view::npos;) {
    const std::size_t close = page.find("}}", open);
    filled += page.substr(0, open);
    filled += values.at(page.substr(open + 2, close - open - 2));
    page.remove_prefix(close + 2);
  }
  filled += page;
  return filled;
}

}  // namespace wetout
