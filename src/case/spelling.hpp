#pragma once
#include <string>
#include <string_view>
#include <vector>

namespace wetout {

/// ` Did you mean "..."?` with the choice nearest to the word, or nothing if none is near.
std::string did_you_mean(std::string_view word, const std::vector<std::string>& choices);

/// The choices with commas between them, cut short if they are many.
std::string list_of(const std::vector<std::string>& choices);

}  // namespace wetout
