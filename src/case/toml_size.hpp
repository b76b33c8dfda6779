#pragma once
#include <string>
#include <string_view>

namespace wetout {

/// Throws InputError if a TOML text has too many values, or a key with too many parts. It is for before
/// parsing, which takes over a hundred bytes a value.
void check_toml_size(std::string_view text, const std::string& name);

}  // namespace wetout
