#include "mesh/formats/line_reader.hpp"

#include <fmt/format.h>

namespace wetout {

LineReader::LineReader(const std::filesystem::path& path, Hint hint, Includes::Skim skim)
    : sources_(path), hint_(hint), includes_(sources_, skim) {
  enter(sources_.top_text());
}

std::string_view LineReader::take_line(std::string_view& rest) const {
  while (!rest.empty()) {
    std::string_view line = sources_.take_line(rest);
    while (!line.empty() && is_space(line.back())) line.remove_suffix(1);
    if (!line.empty()) return line;
  }
  return {};
}

void LineReader::enter(std::string_view text) {
  const std::string_view start = text.substr(0, limits::line_bytes);
  if (!start.contains('\n') && trimmed(start).contains('\r')) {
    fail(text.data(),
         "the lines end in a bare carriage return. Save the file with Unix or Windows line ends.");
  }
  unread_.push_back(text);
}

std::string_view LineReader::next() {
  std::string_view line = take_line(unread_.back());
  while (line.empty() && unread_.size() > 1) {
    unread_.pop_back();
    includes_.leave();
    line = take_line(unread_.back());
  }
  if (!line.empty()) line_ = line.data();
  return line;
}

std::string_view LineReader::peek() const {
  std::string_view rest = unread_.back();
  return take_line(rest);
}

void LineReader::fail_on_field(std::string_view field, std::string_view what) const {
  const std::string_view hint =
      parse_whole(field) ? "The highest allowed is 2147483647: renumber the mesh." : hint_(field);
  fail(field.data() == nullptr ? line_ : field.data(),
       fmt::format("expected {}, but found {}. {}", what, field.empty() ? "none" : '"' + excerpt(field) + '"',
                   hint.empty() ? "Correct the line, or export the mesh again." : hint));
}

}  // namespace wetout
