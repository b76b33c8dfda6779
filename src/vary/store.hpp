#pragma once
#include <filesystem>
#include <fstream>
#include <map>
#include <span>

#include "postprocess/result_folder.hpp"
#include "src/vary/sample.hpp"

// A study's samples on disk: a line of JSON that says which study it is, and then one for each sample.
namespace wetout {

std::string sample_lines(std::span<const StudySample> samples);
/// Passes over a line that is not whole, as a kill may leave.
std::vector<StudySample> parse_sample_lines(std::string_view lines);

/// All that the samples depend on, and how many are wanted.
struct StudyHeader {
  std::uint32_t seed = 0;
  int samples = 0;
  std::string case_text;  ///< as understood
  std::uint64_t mesh_hash = 0;
  Index nodes = 0;
  int inputs = 0;
};

/// The study so far. It grows in a file of its own, which replaces a finished study's only once it is whole.
class SampleStore {
 public:
  explicit SampleStore(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Takes in the samples that the folder has of this study. The stored seed and number of samples hold,
  /// unless they are `given` on the command line or the case now states others.
  /// Throws InputError if the folder has only samples of another case, mesh or seed.
  struct Given {
    bool seed, samples;
  };
  void resume(StudyHeader& wanted, Given given);
  /// Throws InputError if starting anew would throw away work on this very study.
  void guard_unfinished(const StudyHeader& wanted) const;

  void begin(const StudyHeader& header);
  /// They are with the operating system when it returns, and so outlast this process.
  void add(std::vector<StudySample> samples);
  /// Publishes the folder, with the study as its finished one.
  void finish(ResultFolder& results);

  /// By their numbers.
  [[nodiscard]] const std::map<int, StudySample>& samples() const { return samples_; }

 private:
  [[nodiscard]] std::string whole_text() const;

  std::filesystem::path folder_;
  StudyHeader header_;
  std::map<int, StudySample> samples_;
  std::ofstream file_;
};

}  // namespace wetout
