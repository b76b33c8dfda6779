// One program for all readers: wetout_fuzz --target=NAME [libFuzzer's options]. tests/fuzz/run starts it.
//
// An input is the file to read, and then the files that it may name. Each of those follows a line "====",
// and they are called 1, 2 and 3.
#include <unistd.h>

#include <array>
#include <cstdint>
#include <fstream>
#include <iostream>
#include <string_view>
#include <vector>

#include "mesh/input_error.hpp"
#include "targets.hpp"

namespace wetout::fuzz {
namespace {

namespace fs = std::filesystem;

struct Target {
  std::string_view name, file;
  void (*read)(const fs::path&);
};

constexpr auto targets = std::to_array<Target>({
    {"gmsh", "input.msh", read_any_mesh},
    {"nastran", "input.bdf", read_any_mesh},
    {"abaqus", "input.inp", read_any_mesh},
    {"lims", "input.dmp", read_any_mesh},
    {"case", "input.toml", read_any_case},
    {"directions", "input.csv", read_directions},
    {"measured", "input.csv", read_measured_times},
    {"bench", "input.json", read_benchmark},
    {"samples", "samples.unfinished.jsonl", resume_study},
});

const Target* chosen = nullptr;

struct Scratch {
  fs::path path = fs::temp_directory_path() / ("wetout_fuzz_" + std::to_string(getpid()));
  Scratch() { fs::create_directories(path); }
  ~Scratch() { fs::remove_all(path); }
};

void try_input(std::string_view input) {
  static const Scratch folder;
  constexpr std::string_view separator = "\n====\n";
  std::vector<fs::path> written;
  for (const std::string_view name : std::to_array<std::string_view>({chosen->file, "1", "2", "3"})) {
    const std::size_t end = input.find(separator);
    std::ofstream(written.emplace_back(folder.path / name), std::ios::binary) << input.substr(0, end);
    if (end == std::string_view::npos) break;
    input.remove_prefix(end + separator.size());
  }
  try {
    chosen->read(written.front());
  } catch (const InputError&) {
    // The one way to refuse. Any other exception is a finding.
  }
  for (const fs::path& path : written) fs::remove(path);
}

}  // namespace
}  // namespace wetout::fuzz

// libFuzzer leaves options with two dashes to us.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  using namespace wetout::fuzz;
  for (const Target& target : targets) {
    if (*argc > 1 && (*argv)[1] == "--target=" + std::string(target.name)) chosen = &target;
  }
  if (chosen != nullptr) return 0;
  std::cerr << "The first argument must be --target=NAME, with one of:";
  for (const Target& target : targets) std::cerr << ' ' << target.name;
  std::cerr << '\n';
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  wetout::fuzz::try_input({reinterpret_cast<const char*>(data), size});
  return 0;
}
