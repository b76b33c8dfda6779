#pragma once
#include <string>

namespace wetout {

/// What `wetout --version` prints: the release on the first line, then a line for each part of the build.
[[nodiscard]] std::string version_text();

}  // namespace wetout
