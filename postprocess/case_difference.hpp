#pragma once
#include <optional>
#include <string>
#include <vector>

namespace wetout {

/// The first line that differs between two understood cases, as "\n  It had: …\n  It has: …\n ". What is
/// written out does not count, nor where a file lies, nor the sections that are `passed_over`.
std::optional<std::string> case_difference(const std::string& before, const std::string& now,
                                           const std::vector<std::string>& passed_over = {});

}  // namespace wetout
