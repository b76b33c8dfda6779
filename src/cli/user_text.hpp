#pragma once
#include <string>

// Names from users' files may hold any bytes. Those that are not UTF-8 come out as U+FFFD.
namespace wetout {

/// On one line and in quotes: a TOML string, which is also safe in a comment or on a terminal.
std::string in_quotes(const std::string& text);

bool is_utf8(const std::string& text);

}  // namespace wetout
