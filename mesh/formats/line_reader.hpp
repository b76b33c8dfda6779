#pragma once
#include <limits>
#include <vector>

#include "mesh/formats/includes.hpp"
#include "mesh/formats/text.hpp"

namespace wetout {

/// Reads a text file line by line, descending into the files that it includes.
class LineReader {
 public:
  /// @param hint  advice for a field that is not the number it should be, or nothing
  using Hint = std::string_view (*)(std::string_view field);
  /// @param skim  for a format that has includes
  LineReader(const std::filesystem::path& path, Hint hint, Includes::Skim skim = nullptr);

  [[nodiscard]] const Sources& sources() const { return sources_; }

  /// The next line that is not blank, without blanks at its end; empty once all are read.
  std::string_view next();
  /// What `next` will give, or nothing if this file has no more.
  [[nodiscard]] std::string_view peek() const;
  /// Goes on in the named file, which is sought beside the present one and then beside its includers.
  void include(std::string_view name, Place place) { enter(includes_.enter(name, place)); }
  /// Skips the rest of the present file.
  void leave_file() { unread_.back() = {}; }

  /// The number of a node, an element or the like.
  /// @param what  such as "a node number"
  [[nodiscard]] int id(std::string_view field, std::string_view what) const {
    const auto value = parse_whole(field);
    if (!value || *value > std::numeric_limits<int>::max()) fail_on_field(field, what);
    return static_cast<int>(*value);
  }
  /// A blank field is 0.
  [[nodiscard]] double real(std::string_view field) const {
    if (field.empty()) return 0;
    const auto value = parse_real(field);
    if (!value) fail_on_field(field, "a finite number");
    return *value;
  }

  [[noreturn]] void fail(Place place, const std::string& message) const { sources_.fail(place, message); }
  [[noreturn]] void fail_on_field(std::string_view field, std::string_view what) const;

 private:
  void enter(std::string_view text);
  std::string_view take_line(std::string_view& rest) const;

  Sources sources_;
  Hint hint_;
  Place line_ = nullptr;
  Includes includes_;
  std::vector<std::string_view> unread_;  ///< of each file that is being read
};

}  // namespace wetout
