#pragma once
#include <map>

#include "postprocess/stored_run.hpp"

namespace wetout::python {

/// A folder of results. Its texts are read at once, and its fields on demand. Throws InputError.
class StoredFields {
 public:
  explicit StoredFields(const std::filesystem::path& folder);

  [[nodiscard]] const StoredRun& run() const { return run_; }

  /// A whole dataset, row after row; empty if the file lacks it.
  template <class T>
  [[nodiscard]] std::vector<T> read(const std::string& dataset, int columns) const;
  /// Each kind's corners, in VTK's order.
  [[nodiscard]] std::map<std::string, std::vector<std::int64_t>> cells() const;
  /// As in arrival.png.
  [[nodiscard]] std::string picture() const;

 private:
  void require_same_file() const;

  StoredRun run_;
  std::filesystem::file_time_type written_;
};

}  // namespace wetout::python
