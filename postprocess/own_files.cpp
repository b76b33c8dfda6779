#include "postprocess/own_files.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <string>

namespace wetout {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

struct Mark {
  std::string_view name, text;
};

constexpr std::array marks{Mark{"summary.json", R"("time_to_99")"},
                           Mark{"sensors.csv", "time [s],filled fraction,force [N]"},
                           Mark{"case.resolved.toml", "# The case as wetout understood it"},
                           Mark{"fill.vtkhdf", "wetout"},
                           Mark{"fill.vtkhdf", "node_id"},
                           Mark{"report.html", "made by wetout"},
                           Mark{"trace.json", "made by wetout"},
                           Mark{"checkpoint.h5", "wetout_checkpoint"},
                           Mark{"vary.html", "made by wetout"},
                           Mark{"vary.json", R"("dry-spots")"},
                           Mark{"samples.csv", "sample,status,fill time [s],"},
                           Mark{"samples.jsonl", R"("mesh_hash")"},
                           Mark{"statistics.csv", "quantity,value,low,high"},
                           Mark{"dry_spots.csv", "x [m],y [m],z [m],chance"},
                           Mark{"optimized.toml", "# From wetout optimize"},
                           Mark{"gate_map.csv", "x_m,y_m,z_m,"},
                           Mark{"machines.html", " · wetout</title>"}};

std::string start_of(const fs::path& path) {
  std::string start(8192, ' ');
  if (std::error_code ignored; is_regular_file(path, ignored))
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start;
}

/// Ours are 8-bit RGB, and have nothing but one chunk of data, packed at the quickest level.
bool is_own_picture(const fs::path& path) {
  constexpr std::size_t colours = 24, length = 33, kind = 37, framing = 57;
  const std::string start = start_of(path);
  std::uintmax_t bytes = 0;
  for (const unsigned char digit : start.substr(length, 4)) bytes = 256 * bytes + digit;
  return start.substr(colours, 2) == "\x08\x02"sv && start.substr(kind, 6) == "IDAT\x78\x01"sv &&
         fs::file_size(path) == bytes + framing;
}

}  // namespace

bool file_says(const fs::path& path, std::string_view text) {
  return start_of(path).find(text) != std::string::npos;
}

bool is_own_file(const fs::path& folder, std::string_view name) {
  if (name.ends_with(".png")) return is_own_picture(folder / name);
  return std::ranges::any_of(
      marks, [&](const Mark& mark) { return mark.name == name && file_says(folder / name, mark.text); });
}

}  // namespace wetout
