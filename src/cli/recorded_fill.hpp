#pragma once
#include "postprocess/result_folder.hpp"
#include "postprocess/summary.hpp"
#include "postprocess/vtkhdf.hpp"
#include "src/cli/frame_schedule.hpp"
#include "src/cli/job.hpp"

namespace wetout {

class Report;

/// A job's fill, written to a folder of results as it goes: what `wetout run` and Python both drive.
/// It prints nothing. All but the accessors is collective among the job's workers.
class RecordedFill {
 public:
  struct Output {
    std::filesystem::path folder;
    bool report = true;  ///< unless the case declines it
    bool trace = false;
  };

  /// Takes the job's model; the job must outlive it.
  /// @param announce  called once the input has passed its checks, before the set-up
  RecordedFill(const Communicator& workers, Job& job, Output output, double read_seconds,
               const std::function<void(const Model&)>& announce);

  /// As `Fill::step`.
  void step(double until = never);
  /// Replaces the folder's checkpoint with one of the fill as it stands.
  void save_checkpoint();
  /// Before the first step: goes on from the folder's checkpoint. Throws InputError if that is of another
  /// case.
  void resume();
  /// Once the fill has ended: publishes the results, and returns the summary. Nothing may follow it.
  /// Those of an interrupted fill have no report, and never replace those of a finished one.
  Json finish(const Stopwatch& since_start);

  [[nodiscard]] Fill& fill() { return fill_; }
  [[nodiscard]] bool has_report() const { return wants_report() && !is_interrupted(); }
  [[nodiscard]] bool has_checkpoint() const;
  [[nodiscard]] std::optional<std::string> cut_off_warning() const;

 private:
  [[nodiscard]] bool wants_report() const { return output_.report && job_.input.report; }
  [[nodiscard]] bool is_interrupted() const { return fill_.state().status == Status::interrupted; }
  [[nodiscard]] std::vector<std::string> file_names() const;
  Fill set_up();
  void persist(Archive& archive);
  void publish(const Json& summary, std::optional<Report>& report);
  void store_frame();

  Communicator comm_;
  Job& job_;
  Output output_;
  RunFacts facts_;
  Model model_;
  ResultFolder results_;
  std::filesystem::path fields_;
  VtkhdfWriter frames_;
  FrameSchedule schedule_;
  Fill fill_;
  Spending before_steps_;
};

}  // namespace wetout
