#include "postprocess/own_files.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <string>

#include "postprocess/result_name.hpp"

namespace wetout {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

struct Mark {
  std::string_view name, text;
};

constexpr std::array marks{Mark{result_name::summary, R"("time_to_99")"},
                           Mark{result_name::sensors, "time [s],filled fraction,force [N]"},
                           Mark{result_name::resolved_case, "# The case as wetout understood it"},
                           Mark{result_name::fields, "wetout"},
                           Mark{result_name::fields, "node_id"},
                           Mark{result_name::report, "made by wetout"},
                           Mark{result_name::trace, "made by wetout"},
                           Mark{result_name::checkpoint, "wetout_checkpoint"},
                           Mark{result_name::vary_page, "made by wetout"},
                           Mark{result_name::vary_summary, R"("dry-spots")"},
                           Mark{result_name::sample_table, "sample,status,fill time [s],"},
                           Mark{result_name::samples, R"("mesh_hash")"},
                           Mark{result_name::statistics, "quantity,value,low,high"},
                           Mark{result_name::dry_table, "x [m],y [m],z [m],chance"},
                           Mark{result_name::optimized_case, "# From wetout optimize"},
                           Mark{result_name::gate_table, "x_m,y_m,z_m,"},
                           Mark{result_name::machines, " · wetout</title>"}};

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

bool file_says(const fs::path& path, std::string_view text) { return start_of(path).contains(text); }

bool is_own_file(const fs::path& folder, std::string_view name) {
  if (name.ends_with(".png")) return is_own_picture(folder / name);
  return std::ranges::any_of(
      marks, [&](const Mark& mark) { return mark.name == name && file_says(folder / name, mark.text); });
}

}  // namespace wetout
