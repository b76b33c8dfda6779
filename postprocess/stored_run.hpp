#pragma once
#include <filesystem>

#include "postprocess/json.hpp"

namespace wetout {

struct Model;

/// The files of a results folder, the same on every rank.
struct StoredRun {
  std::string name;
  std::filesystem::path fields;  ///< its fill.vtkhdf
  Json summary;
  std::string history, understood;  ///< the texts of sensors.csv and case.resolved.toml
  Model* model = nullptr;           ///< of a run that has just ended; the report takes its mesh away
};

/// What a report calls the run in a folder.
std::string run_name(const std::filesystem::path& folder);

/// Reads and checks a folder of results. Throws InputError.
StoredRun read_run(const std::filesystem::path& folder);

}  // namespace wetout
