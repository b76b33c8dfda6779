#pragma once
#include "src/cli/recorded_fill.hpp"

namespace wetout {

/// What `wetout run` would warn of, for callers that print nothing. Only the root knows them all.
inline std::vector<std::string> warnings_of(const Job& job, const RecordedFill& recorded) {
  std::vector<std::string> warnings;
  if (job.unused.elements > 0) warnings.push_back(job.unused.in_words());
  if (const std::optional<std::string> warning = recorded.cut_off_warning()) warnings.push_back(*warning);
  return warnings;
}

}  // namespace wetout
