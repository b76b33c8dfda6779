#pragma once
#include <string>

namespace wetout {

/// In quotes, and on one line.
inline std::string text_cell(const std::string& text) {
  std::string cell = "\"";
  for (const char c : text) cell += c == '"' ? "\"\"" : std::string(1, c == '\n' || c == '\r' ? ' ' : c);
  return cell + '"';
}

}  // namespace wetout
