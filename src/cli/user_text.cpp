#include "src/cli/user_text.hpp"

#include "mesh/formats/text.hpp"
#include "postprocess/json.hpp"

namespace wetout {

std::string in_quotes(const std::string& text) {
  // TOML has JSON's escapes, and needs one for DEL too.
  std::string quoted;
  for (const char c : json_text(text)) {
    if (c != '\n') quoted += c == '\x7F' ? std::string("\\u007f") : std::string(1, c);
  }
  return quoted;
}

bool is_utf8(const std::string& text) { return valid_utf8(text) == text; }

}  // namespace wetout
