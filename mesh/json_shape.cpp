#include "mesh/json_shape.hpp"

#include <vector>

namespace wetout {

bool is_modest_json(std::string_view text) {
  constexpr std::size_t deepest = 32;
  constexpr int most_keys = 1000;
  std::vector<int> keys;  // of each list or object that is open
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') {
      in_string = !in_string;
    } else if (in_string) {
      if (c == '\\') ++at;
    } else if (c == '[' || c == '{') {
      keys.push_back(0);
      if (keys.size() > deepest) return false;
    } else if (!keys.empty()) {
      if (c == ':' && ++keys.back() > most_keys) return false;
      if (c == ']' || c == '}') keys.pop_back();
    }
  }
  return true;
}

}  // namespace wetout
