#include "postprocess/stored_run.hpp"

#include <fmt/format.h>

#include <fstream>
#include <sstream>

#include "mesh/formats/text.hpp"
#include "mesh/input_error.hpp"
#include "mesh/stored_format.hpp"
#include "postprocess/result_name.hpp"
#include "postprocess/summary.hpp"
#include "postprocess/verdict.hpp"

namespace wetout {
namespace {

namespace fs = std::filesystem;

std::ifstream open_result(const fs::path& folder, const char* name) {
  std::ifstream file(folder / name, std::ios::binary);
  if (!file) {
    throw InputError(
        folder.string(),
        fs::is_directory(folder)
            ? fmt::format("there is no {} to read here. Name the folder that wetout run wrote.", name)
            : "this is not a folder of results. Name the one that wetout run wrote, such as plate.out.");
  }
  return file;
}

std::string read_result(const fs::path& folder, const char* name) {
  return (std::ostringstream() << open_result(folder, name).rdbuf()).str();
}

}  // namespace

std::string run_name(const fs::path& folder) {
  fs::path name = (fs::absolute(folder).lexically_normal() / "").parent_path().filename();
  if (name.extension() == ".out") name.replace_extension();
  return valid_utf8(name.string());
}

StoredRun read_run(const fs::path& folder) {
  StoredRun run{run_name(folder), folder / result_name::fields,
                Json::parse(read_result(folder, result_name::summary), nullptr, false),
                read_result(folder, result_name::sensors), read_result(folder, result_name::resolved_case)};
  const std::string place = (folder / result_name::summary).string();
  try {
    check_format(place, run.summary.at("format"), summary_format);
    std::ignore = verdict(run.summary);
    for (const char* key :
         {"/seconds/total", "/run/ranks", "/mesh/nodes", "/vents", "/resin/injected", "/time_to_99"})
      std::ignore = run.summary.at(Json::json_pointer(key));
  } catch (const Json::exception&) {
    throw InputError(
        place, "this file is damaged, or was not written by wetout. Remove it, and run the case again.");
  }
  if (!run.history.starts_with("time [s],filled fraction,") || !run.history.contains("\n0,"))
    throw InputError((folder / result_name::sensors).string(),
                     "this is not as wetout wrote it. Restore it, or move it and run the case again.");
  open_result(folder, result_name::fields);
  return run;
}

}  // namespace wetout
