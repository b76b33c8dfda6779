#include "mesh/formats/nastran/comments.hpp"

#include <limits>

#include "mesh/formats/nastran/card_types.hpp"
#include "mesh/formats/text.hpp"
#include "mesh/limits.hpp"

namespace wetout::nastran {
namespace {

/// 0 if no number comes next. A comment is never a reason to refuse a file.
int take_number(std::string_view& text) {
  const Id number = parse_whole(take_while(text, is_digit)).value_or(0);
  return number > std::numeric_limits<int>::max() ? 0 : static_cast<int>(number);
}

std::string_view take_quoted(std::string_view& text) {
  take_until(text, '"');
  return take_until(text, '"');
}

bool skip(std::string_view& text, std::string_view capitals) {
  if (!begins_with(text, capitals)) return false;
  text = trimmed(text.substr(capitals.size()));
  return true;
}

}  // namespace

void Comments::read(std::string_view line) {
  if (moving_ != nullptr && read_moved(line)) return;
  moving_ = nullptr;
  line = trimmed(line).substr(0, limits::name_bytes);  // a name may be copied for each of many sets
  if (skip(line, "HM")) {
    read_hypermesh(line);
  } else if (skip(line, "ANSA_NAME_COMMENT;")) {
    read_ansa(line);
  } else if (skip(line, "FEMAP")) {
    read_femap(line);
  } else if (skip(line, "ELEMENTS AND ELEMENT PROPERTIES FOR REGION :")) {  // Patran
    heading = line;
  } else if (skip(line, "*") && skip(line, "PROPERTY:")) {  // Simcenter
    heading = trimmed(line.substr(0, line.find("::")));
  }
}

bool Comments::read_moved(std::string_view line) {
  constexpr std::size_t width = 8;
  if (!line.starts_with("  ") || line.find_first_not_of(" \t0123456789THRU") != std::string_view::npos)
    return false;
  for (line = trimmed(line); !line.empty();) {
    if (!take_while(line, is_letter).empty()) after_thru_ = true;
    // Numbers that fill their fields touch the one before.
    for (std::string_view digits = take_while(line, is_digit); !digits.empty();) {
      const std::size_t length = (digits.size() - 1) % width + 1;
      const Id id = parse_whole(digits.substr(0, length)).value_or(0);
      digits.remove_prefix(length);
      std::exchange(after_thru_, false) ? moving_->add_range(last_moved_, id) : moving_->add(id);
      last_moved_ = id;
    }
  }
  return true;
}

void Comments::read_hypermesh(std::string_view line) {
  const char* const place = line.data();
  const std::string keyword = in_capitals(take_while(line, is_letter));
  const std::string entity = in_capitals(take_while(line, is_letter));
  const int number = take_number(line);
  if (number == 0) return;
  if (keyword == "MOVE") {
    moving_ = &components[number].moved;
    components[number].place = place;
    after_thru_ = false;
  } else if (keyword == "SET") {
    const int type = take_number(line);
    const Members members = type == 1 ? Members::nodes : type == 2 ? Members::elements : Members::other;
    set_titles[number] = {std::string(take_quoted(line)), members};
  } else if (keyword == "NAME" && entity.starts_with("PROP")) {
    property_names[number] = take_quoted(line);
  } else if (keyword == "NAME" && entity.starts_with("COMP")) {
    components[number].name = take_quoted(line);
    components[number].property = take_number(line);
  }
}

void Comments::read_ansa(std::string_view line) {
  const int number = take_number(line);
  take_until(line, ';');
  const std::string_view card = take_until(line, ';');
  const std::string_view name = take_until(line, ';');
  if (card_type(card).role == Role::property) property_names[number] = name;
  if (card_type(card).role == Role::set) set_titles[number].name = name;
}

void Comments::read_femap(std::string_view line) {
  std::string_view before_name = take_until(line, ':');
  while (!before_name.empty()) {
    if (is_word(take_word(before_name), "PROPERTY")) property_names[take_number(before_name)] = trimmed(line);
  }
}

}  // namespace wetout::nastran
