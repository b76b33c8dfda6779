#pragma once
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <string>
#include <string_view>

#include "mesh/formats/sources.hpp"

namespace wetout {

/// Reads a mapped file front to back, as words of text or as raw values. Every fault is an
/// InputError that names the file and the place.
class FileCursor {
 public:
  explicit FileCursor(const std::filesystem::path& path) : sources_(path), text_(sources_.top_text()) {}

  [[nodiscard]] const Sources& sources() const { return sources_; }

  /// Names the part of the file being read, for messages.
  void enter(std::string_view section) { section_ = section; }
  void count_bytes() { sources_.count_bytes(); }

  [[nodiscard]] Place place() const { return text_.data() + position_; }
  [[nodiscard]] std::size_t remaining() const { return text_.size() - position_; }

  /// Skips white space; true if nothing follows it.
  bool at_end();
  /// Moves past the next occurrence of `marker`.
  void skip_past(std::string_view marker);
  /// Of a very long one, only the start.
  std::string_view word();
  /// The rest of this line, without its line end.
  std::string_view line();
  /// Fails unless only blanks are left on this line.
  void end_line();
  std::int64_t integer();
  double real();

  template <class T>
  T raw() {
    if (remaining() < sizeof(T)) fail_at_end();
    T value;
    std::memcpy(&value, text_.data() + position_, sizeof(T));
    position_ += sizeof(T);
    return value;
  }

  [[noreturn]] void fail(const std::string& message) const { sources_.fail(place(), message); }

 private:
  static constexpr std::size_t longest_word = 100;

  [[noreturn]] void fail_at_end() const;
  /// Moves to `end`, where a number that was parsed from the current position stopped.
  void accept_number(const char* end, bool parsed, std::string_view expected);

  Sources sources_;
  std::string section_;
  std::string_view text_;
  std::size_t position_ = 0;
};

}  // namespace wetout
