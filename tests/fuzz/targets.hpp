#pragma once
#include <filesystem>

namespace wetout::fuzz {

// Each reads the file as the program does, and aborts if what it accepted is unsound.

void read_any_mesh(const std::filesystem::path& path);
/// Its first lines may be overrides, each after "#set ". A case on a small shape is laid on that too.
void read_any_case(const std::filesystem::path& path);
void read_directions(const std::filesystem::path& path);
void read_measured_times(const std::filesystem::path& path);
void read_benchmark(const std::filesystem::path& path);
void resume_study(const std::filesystem::path& path);

}  // namespace wetout::fuzz
