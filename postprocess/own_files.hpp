#pragma once
#include <filesystem>
#include <string_view>

namespace wetout {

/// Whether the file is there and has that text near its start.
bool file_says(const std::filesystem::path& path, std::string_view text);

/// Whether wetout wrote the result of that name in the folder, and so may replace or remove it.
bool is_own_file(const std::filesystem::path& folder, std::string_view name);

}  // namespace wetout
