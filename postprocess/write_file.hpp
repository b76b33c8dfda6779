#pragma once
#include <filesystem>
#include <stdexcept>
#include <string>

namespace wetout {

/// Why a file could not be written, by `errno`. The functions below throw it.
std::runtime_error write_fault(const std::filesystem::path& path);

void write_file(const std::filesystem::path& path, const std::string& text);

/// Writes beside the file and then renames, so that it is whole or as it was.
/// @param durably  first waits until the text would outlast a power cut
void replace_file(const std::filesystem::path& path, const std::string& text, bool durably = false);

/// Of a file or a folder.
void flush_to_disk(const std::filesystem::path& path);

}  // namespace wetout
