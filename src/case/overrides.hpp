#pragma once
#include <toml++/toml.h>

#include <string>

namespace wetout {

/// Applies one `--set KEY=VALUE`. The key is a dotted path. In a list such as `gate`, a part picks the
/// entry with that `name`, or else that `on`; `[i]` picks by position, from 0. The value is TOML, or else
/// a text. Throws InputError.
void apply_override(toml::table& document, const std::string& assignment);

}  // namespace wetout
