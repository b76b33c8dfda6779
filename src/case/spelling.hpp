#pragma once
#include <string>
#include <string_view>
#include <vector>

namespace wetout {

/// By `list_of`, which counts the others.
inline constexpr std::size_t most_listed_choices = 40;

/// ` Did you mean "..."?` with the choice nearest to the word, or nothing if none is near.
std::string did_you_mean(std::string_view word, const std::vector<std::string>& choices);

/// The choices with commas between them, cut short if they are many.
std::string list_of(const std::vector<std::string>& choices);

/// The start of a text that is too long to quote in a message, with "..." after it.
std::string shortened(std::string_view text);

}  // namespace wetout
