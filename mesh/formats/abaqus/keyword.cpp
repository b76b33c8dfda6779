#include "mesh/formats/abaqus/keyword.hpp"

#include <fmt/format.h>

namespace wetout::abaqus {
namespace {

std::string normalised(std::string_view name) {
  std::string capitals = in_capitals(name);
  std::erase_if(capitals, is_space);
  return capitals;
}

std::string_view unquoted(std::string_view text) {
  const bool quoted = text.size() >= 2 && text.front() == '"' && text.find('"', 1) == text.size() - 1;
  return quoted ? text.substr(1, text.size() - 2) : text;
}

/// A keyword line may also end in an idle comma, with data or another keyword after it.
bool holds_options(std::string_view line) {
  line = trimmed(line);
  if (line.empty() || !is_letter(line.front())) return false;
  const std::string first = normalised(take_field(line));
  return first.contains('=') || first == "GENERATE" || first == "INTERNAL" || first == "UNSORTED";
}

}  // namespace

std::string_view take_field(std::string_view& line) {
  std::size_t end = 0;
  for (bool quoted = false; end < line.size() && (quoted || line[end] != ','); ++end)
    quoted ^= line[end] == '"';
  const std::string_view field = line.substr(0, end);
  line.remove_prefix(std::min(end + 1, line.size()));
  return unquoted(trimmed(field));
}

Keyword::Keyword(std::string_view line, LineReader& lines) : lines_(lines) {
  bool goes_on = line.ends_with(',');
  spelling_ = take_until(line, ',');
  name_ = normalised(spelling_.substr(1));
  while (true) {
    while (!line.empty()) {
      std::string_view option = take_field(line);
      const std::string key = normalised(take_until(option, '='));
      // Abaqus accepts an option cut short, and GEN is common.
      options_[key.size() >= 3 && std::string_view("GENERATE").starts_with(key) ? "GENERATE" : key] =
          unquoted(trimmed(option));
    }
    if (!goes_on || !holds_options(lines.peek())) return;
    line = lines.next();
    goes_on = line.ends_with(',');
  }
}

std::string_view Keyword::value(const std::string& option) const {
  const auto found = options_.find(option);
  if (found == options_.end()) return {};
  if (found->second.starts_with('<')) lines_.fail_on_field(found->second, "a value for " + option);
  return found->second;
}

std::string_view Keyword::required(const std::string& option) const {
  const std::string_view given = value(option);
  if (given.empty()) lines_.fail(place(), fmt::format("{} has no {}=. Add it.", spelling(), option));
  return given;
}

std::string_view hint_for(std::string_view field) {
  if (field.starts_with('<')) return "Values from *PARAMETER are not substituted: write the value itself.";
  if (field.find_first_of(" \t;") != std::string_view::npos) return "Put commas between the values.";
  if (field.contains('.') && is_letter(field.front())) {
    return "Elements that join instances are not supported: merge the instances, or write a flat input file.";
  }
  return "";
}

}  // namespace wetout::abaqus
