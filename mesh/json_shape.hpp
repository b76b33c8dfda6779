#pragma once
#include <string_view>

namespace wetout {

/// Whether the text nests its lists and objects at most 32 deep, and no object has over 1,000 keys, as in
/// all that wetout writes. Ask before parsing: nlohmann's values are copied by recursion, and its ordered
/// objects search all their keys for each new one.
bool is_modest_json(std::string_view text);

}  // namespace wetout
