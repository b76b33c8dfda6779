#pragma once
#include "mesh/formats/abaqus/keyword.hpp"

namespace wetout::abaqus {

/// Splits a file into keywords and their data lines, across includes and comments.
class DataLines {
 public:
  explicit DataLines(const std::filesystem::path& path);

  [[nodiscard]] const LineReader& file() const { return lines_; }

  /// Skips any data lines that are left. None at the end of the file.
  std::optional<Keyword> next_keyword();
  /// The present keyword's next data line, trimmed; empty once there is no more.
  std::string_view next();
  /// Goes on with the data lines in the file that INPUT= names, if the keyword has that option.
  void follow_input(const Keyword& keyword);

  /// The component that a comment of HyperMesh named before this run of *ELEMENT blocks, or nothing.
  [[nodiscard]] std::string_view component() const { return component_; }

 private:
  void read_comment(std::string_view comment);

  LineReader lines_;
  std::optional<Keyword> waiting_;
  std::string_view component_, waiting_component_;
};

}  // namespace wetout::abaqus
