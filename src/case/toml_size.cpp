#include "src/case/toml_size.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mesh/input_error.hpp"
#include "src/case/table.hpp"

namespace wetout {
namespace {

constexpr int most_values = 1'000'000;

/// The position after the string that opens at `at`.
std::size_t end_of_string(std::string_view text, std::size_t at) {
  const char quote = text[at];
  const std::string_view triple = quote == '"' ? R"(""")" : "'''";
  const std::string_view mark = text.substr(at).starts_with(triple) ? triple : triple.substr(0, 1);
  for (at += mark.size(); at < text.size(); ++at) {
    if (text[at] == '\\' && quote == '"') {
      ++at;
    } else if (text.substr(at).starts_with(mark)) {
      // Quotes just inside the closing three belong to the string.
      return mark == triple ? text.find_first_not_of(quote, at) : at + 1;
    }
  }
  return text.size();
}

}  // namespace

void check_toml_size(std::string_view text, const std::string& name) {
  std::size_t at = 0;
  const auto fail = [&](const std::string& message) {
    throw InputError(fmt::format("{}:{}", name, 1 + std::ranges::count(text.substr(0, at), '\n')), message);
  };
  int dots = 0;  // of this key, or else the one of a number
  int values = 0;
  while (at < text.size()) {
    const char c = text[at];
    if (c == '.' && ++dots == most_key_parts)
      fail(fmt::format("this is no line of a case: its key has more than {} parts.", most_key_parts));
    if (c == '=' || c == ']') values += dots;
    if (c == '=' || c == ']' || c == ',' || c == '\n') dots = 0;
    if (c == '=' || c == ',' || c == '[' || c == '{') ++values;
    if (values > most_values)
      fail(
          fmt::format("the file is over the limit of {} values, lists and tables. Give fewer.", most_values));
    at = c == '"' || c == '\'' ? end_of_string(text, at) : c == '#' ? text.find('\n', at) : at + 1;
  }
}

}  // namespace wetout
