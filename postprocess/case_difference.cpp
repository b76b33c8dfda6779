#include "postprocess/case_difference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <vector>

namespace wetout {
namespace {

std::vector<std::string> lines_that_matter(const std::string& case_text) {
  std::vector<std::string> kept;
  std::istringstream lines(case_text);
  std::string section;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('[')) section = line;
    if (line.empty() || line.starts_with('#') || section == "[vary]" || section == "[output]") continue;
    kept.push_back(line.substr(0, line.find("file = \"")));
  }
  return kept;
}

}  // namespace

std::optional<std::string> case_difference(const std::string& before, const std::string& now) {
  const std::vector<std::string> had = lines_that_matter(before);
  const std::vector<std::string> has = lines_that_matter(now);
  const auto [was, is] = std::ranges::mismatch(had, has);
  if (was == had.end() && is == has.end()) return std::nullopt;
  return fmt::format("\n  It had:  {}\n  It has:  {}\n ", was == had.end() ? "no more" : *was,
                     is == has.end() ? "no more" : *is);
}

}  // namespace wetout
