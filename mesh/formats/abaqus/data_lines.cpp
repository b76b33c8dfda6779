#include "mesh/formats/abaqus/data_lines.hpp"

#include <utility>

namespace wetout::abaqus {
namespace {

/// Finds the lines that are just "*INCLUDE, INPUT=name".
std::vector<Includes::Inclusion> skim_includes(const Sources& sources, std::string_view text) {
  std::vector<Includes::Inclusion> found;
  while (!text.empty()) {
    std::string_view line = trimmed(sources.take_line(text));
    const Place place = line.data();
    if (line.ends_with(',') || !is_word(take_until(line, ','), "*INCLUDE") ||
        !is_word(take_until(line, '='), "INPUT"))
      continue;
    const std::string_view name = take_field(line);
    if (line.empty() && !name.empty()) found.push_back({std::string(name), place});
  }
  return found;
}

}  // namespace

DataLines::DataLines(const std::filesystem::path& path) : lines_(path, hint_for, skim_includes) {}

std::string_view DataLines::next() {
  while (!waiting_) {
    const std::string_view line = trimmed(lines_.next());
    if (!line.starts_with('*')) return line;
    if (line.starts_with("**")) {
      read_comment(line.substr(2));
    } else if (Keyword keyword(line, lines_); keyword.name() == "INCLUDE") {
      lines_.include(keyword.required("INPUT"), keyword.place());
    } else {
      waiting_.emplace(std::move(keyword));
    }
  }
  return {};
}

std::optional<Keyword> DataLines::next_keyword() {
  while (!next().empty()) continue;
  if (waiting_ && waiting_->name() != "ELEMENT") component_ = {};
  if (!waiting_component_.empty()) component_ = std::exchange(waiting_component_, {});
  std::optional<Keyword> keyword = std::move(waiting_);
  waiting_.reset();
  return keyword;
}

void DataLines::follow_input(const Keyword& keyword) {
  if (keyword.has("INPUT")) lines_.include(keyword.required("INPUT"), keyword.place());
}

void DataLines::read_comment(std::string_view comment) {
  const std::string_view tag = take_word(comment);
  if (tag == "HMNAME" && take_word(comment).starts_with("COMP")) {
    take_while(comment, is_digit);
  } else if (const std::size_t name = comment.find("NAME=");
             tag == "HW_COMPONENT" && name != std::string_view::npos) {
    comment.remove_prefix(name + 5);
  } else {
    return;
  }
  comment = trimmed(comment);
  if (comment.starts_with('"')) {
    comment.remove_prefix(1);
    waiting_component_ = take_until(comment, '"');
  } else {
    waiting_component_ = take_word(comment);
  }
}

}  // namespace wetout::abaqus
