#pragma once
#include <map>
#include <string>

#include "postprocess/json.hpp"

namespace wetout {

/// Stays text between tags and in a quoted attribute.
std::string html_text(std::string_view text);

/// Stays data inside a script element, whatever its strings hold.
std::string html_json(const Json& json);

/// A page with that body, and each value where it says `{{name}}`; the head takes `title`, `style` and
/// `own_style`. What is put in is not searched again.
std::string fill_page(std::string_view body, const std::map<std::string_view, std::string_view>& values);

}  // namespace wetout
