#include "postprocess/case_difference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <utility>

namespace wetout {
namespace {

std::vector<std::string> lines_that_matter(const std::string& case_text,
                                           std::vector<std::string> passed_over) {
  passed_over.insert(passed_over.end(), {"vary", "output"});
  std::vector<std::string> kept;
  std::istringstream lines(case_text);
  std::string section;
  std::string heading;  // it goes with the section's first key
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('[')) {
      const std::size_t begin = line.find_first_not_of('[');
      section = line.substr(std::min(begin, line.size()), line.find_first_of(".]") - begin);
      heading = line + ' ';
    } else if (!line.empty() && !line.starts_with('#') && !std::ranges::contains(passed_over, section)) {
      kept.push_back(std::exchange(heading, "") + line.substr(0, line.find("file = \"")));
    }
  }
  return kept;
}

}  // namespace

std::optional<std::string> case_difference(const std::string& before, const std::string& now,
                                           const std::vector<std::string>& passed_over) {
  const std::vector<std::string> had = lines_that_matter(before, passed_over);
  const std::vector<std::string> has = lines_that_matter(now, passed_over);
  const auto [was, is] = std::ranges::mismatch(had, has);
  if (was == had.end() && is == has.end()) return std::nullopt;
  return fmt::format("\n  It had:  {}\n  It has:  {}\n ", was == had.end() ? "no more" : *was,
                     is == has.end() ? "no more" : *is);
}

}  // namespace wetout
