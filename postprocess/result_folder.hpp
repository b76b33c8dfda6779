#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "solver/parallel/communicator.hpp"

namespace wetout {

/// A folder of results. Files are drafted in a hidden folder inside it, and take their places only when all
/// are whole, so a command that fails leaves the last one's results as they were. Only the root writes.
class ResultFolder {
 public:
  /// Makes and locks the folder. Collective; throws InputError on all ranks if it cannot be written to.
  /// @param names  of the files to come; no other's file may have one
  ResultFolder(const Communicator& comm, std::filesystem::path path, const std::vector<std::string>& names);
  ResultFolder(const ResultFolder&) = delete;
  ResultFolder& operator=(const ResultFolder&) = delete;
  /// Removes the drafts that were not published.
  ~ResultFolder();

  /// Completes the publishing of a command that was killed in the middle of it, for a reader of the folder.
  static void mend(const std::filesystem::path& path);

  /// Where to write the file that is to be called `name`.
  std::filesystem::path draft(const std::string& name);
  void write_text(const std::string& name, const std::string& text);
  /// Has `publish` remove that file if wetout wrote it, since it would now mislead.
  void withdraw(const std::string& name);
  /// Gives the drafts their places. The last that was begun is absent while the others change, so a folder
  /// that has it is whole.
  /// @param durably  first waits until they would outlast a power cut
  void publish(bool durably = false);
  /// Gives one draft its place at once, and durably.
  void publish_alone(const std::string& name);

 private:
  bool is_root_;
  std::filesystem::path path_;
  int lock_ = -1;
  std::vector<std::string> names_, withdrawn_;
};

}  // namespace wetout
