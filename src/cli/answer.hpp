#pragma once
#include <fmt/format.h>

#include "postprocess/json.hpp"

namespace wetout {

/// A command's last words. With --json, standard output has the document alone.
inline void print_answer(const std::string& words, const Json& document, bool as_json) {
  fmt::print(as_json ? stderr : stdout, "{}", words);
  if (as_json) fmt::print("{}", json_text(document));
}

}  // namespace wetout
