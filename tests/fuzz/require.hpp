#pragma once
#include <cstdio>
#include <cstdlib>

namespace wetout::fuzz {

/// Makes a finding of a promise that a reader broke.
inline void require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "broken promise: %s\n", promise);
  std::abort();
}

}  // namespace wetout::fuzz
