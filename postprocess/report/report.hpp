#pragma once
#include "postprocess/report/measurements.hpp"
#include "postprocess/result_folder.hpp"
#include "postprocess/stored_run.hpp"

namespace wetout {

inline constexpr int most_runs_in_a_report = 16;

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
