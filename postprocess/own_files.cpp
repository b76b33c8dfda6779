#include "postprocess/own_files.hpp"

#include <algorithm>
#include <fstream>
#include <string>
#include <vector>

namespace wetout {
namespace {

struct MarkedFile {
  std::string_view name;
  std::string_view mark{};  ///< none if it has no text to be known by
};

/// Files that are only ever written together. One that is still as it was vouches for the rest, which may
/// have been damaged, or saved again by a spreadsheet.
const std::vector<std::vector<MarkedFile>>& families() {
  constexpr std::string_view made = "made by wetout";
  static const std::vector<std::vector<MarkedFile>> all{
      {{"summary.json", "\"time_to_99\""},
       {"sensors.csv", "time [s],filled fraction,force [N]"},
       {"case.resolved.toml", "# The case as wetout understood it"},
       {"fill.vtkhdf"}},
      {{"report.html", made}, {"arrival.png", made}},
      {{"trace.json", made}},
      {{"checkpoint.h5", "wetout_checkpoint"}},
      {{"vary.html", made},
       {"samples.csv", "sample,status,fill time [s],"},
       {"samples.jsonl", "\"mesh_hash\""},
       {"vary.json"},
       {"statistics.csv"},
       {"dry_spots.csv"},
       {"dry_spots.png", made}},
      {{"optimized.toml", "# From wetout optimize"}, {"gate_map.csv"}, {"gate_map.png", made}},
      {{"subdomains.png", made}, {"wet_load.png", made}},
      {{"residuals.png", made}, {"error.png", made}},
      {{"machines.html", " · wetout</title>"}}};
  return all;
}

}  // namespace

bool file_says(const std::filesystem::path& path, std::string_view text) {
  std::string start(4096, ' ');
  if (std::error_code ignored; is_regular_file(path, ignored))
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start.find(text) != std::string::npos;
}

bool is_own_file(const std::filesystem::path& folder, std::string_view name) {
  const auto is_marked = [&](const MarkedFile& file) {
    return !file.mark.empty() && file_says(folder / file.name, file.mark);
  };
  std::error_code ignored;
  return is_regular_file(folder / name, ignored) && std::ranges::any_of(families(), [&](const auto& family) {
           return std::ranges::count(family, name, &MarkedFile::name) > 0 &&
                  std::ranges::any_of(family, is_marked);
         });
}

}  // namespace wetout
