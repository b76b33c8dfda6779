#pragma once
#include <algorithm>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "mesh/limits.hpp"

namespace wetout {

/// A character in one of the mapped files. That is enough to find the file and the line when needed.
using Place = const char*;

/// Keeps a mesh file and those it includes mapped, and turns places in them into errors.
class Sources {
 public:
  /// Throws InputError if the file is empty.
  explicit Sources(const std::filesystem::path& top);
  ~Sources();
  Sources(const Sources&) = delete;
  Sources& operator=(const Sources&) = delete;

  [[nodiscard]] const std::filesystem::path& top_path() const { return files_.front().path; }
  [[nodiscard]] std::string_view top_text() const { return files_.front().text; }
  /// The top file's last character.
  [[nodiscard]] Place end() const { return &files_.front().bytes.back(); }
  /// Maps another file, unless one of that `identity` is mapped, and returns its text.
  std::string_view open_once(const std::filesystem::path& path, const std::filesystem::path& identity);
  /// Removes the text's first line, and returns that less its line feed. Throws InputError if it is too long.
  std::string_view take_line(std::string_view& text) const {
    const std::string_view start = text.substr(0, limits::line_bytes + 1);
    const std::string_view line = start.substr(0, start.find('\n'));
    if (line.size() > limits::line_bytes) fail_on_long_line(line.data());
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
  }

  /// From here on messages give a byte offset, since lines mean nothing in binary data.
  void count_bytes() { binary_ = true; }
  /// "file:line"
  [[nodiscard]] std::string describe(Place place) const;
  [[noreturn]] void fail(Place place, const std::string& message) const;

 private:
  struct File {
    std::filesystem::path path;
    std::string_view bytes, text;
  };
  /// Returns the text without a byte order mark.
  std::string_view open(const std::filesystem::path& path);
  [[noreturn]] void fail_on_long_line(Place place) const;

  std::vector<File> files_;
  std::map<std::filesystem::path, std::string_view> included_;
  bool binary_ = false;
};

}  // namespace wetout
