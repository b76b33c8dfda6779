#pragma once
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace wetout {

/// The bytes of a file, a pipe or a device. Throws InputError if they cannot be read or are more than
/// `largest`, which for a plain file is known at once.
/// @param kind     such as "a case file"
/// @param inspect  sees each block as it comes, and may throw
std::string read_whole_file(const std::filesystem::path& path, double largest, std::string_view kind,
                            const std::function<void(std::string_view)>& inspect = {});

/// Throws the InputError for a file that is too large.
void check_file_size(const std::filesystem::path& path, double bytes, double largest, std::string_view kind);

}  // namespace wetout
