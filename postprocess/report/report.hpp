#pragma once
#include "postprocess/report/measurements.hpp"
#include "postprocess/result_folder.hpp"

namespace wetout {

inline constexpr int most_runs_in_a_report = 16;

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

/// The page and the picture of one run, or of several side by side.
class Report {
 public:
  /// Does nearly all the work. Collective; throws InputError on all ranks.
  Report(const Communicator& comm, std::vector<StoredRun> runs,
         const std::vector<Measurement>& measurements = {});

  // The rest is for the root alone.

  /// So that a run's summary can count the time that its report took.
  void replace_summary(int run, Json summary) { data_["runs"][run]["summary"] = std::move(summary); }
  /// As `compare_measurements` gives it.
  [[nodiscard]] const Json& measured(int run) const { return data_.at("runs").at(run).at("measured"); }
  [[nodiscard]] const std::string& picture() const { return picture_; }  ///< a PNG file's bytes
  void write(ResultFolder& folder) const;

 private:
  std::string picture_, arrays_, title_, verdicts_;
  Json data_;
};

}  // namespace wetout
