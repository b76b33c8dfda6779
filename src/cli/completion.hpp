#pragma once
#include <span>
#include <string_view>

namespace CLI {
class App;
}

// The scripts in shells/ ask the program at each Tab, so they know no option and cannot go stale.
// MPI is not started for it: that is slow, and some clusters forbid it on their login hosts.
namespace wetout {

/// As the first argument, it makes the others a command line to complete.
inline constexpr std::string_view complete_flag = "--complete";

/// Prints what may stand for the last of `words`, which is the one being typed. The first line is "folders",
/// "files", "files .ENDING" or "words". After "words", each line has one, a tab, and its description.
void print_completions(const CLI::App& program, std::span<char* const> words);

}  // namespace wetout
