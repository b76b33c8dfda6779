#include "src/case/overrides.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <vector>

#include "mesh/formats/text.hpp"
#include "mesh/input_error.hpp"
#include "src/case/spelling.hpp"
#include "src/case/table.hpp"

namespace wetout {
namespace {

/// "a.b[0].c" gives a, b, [0], c. Quotes keep a name with dots in it whole.
std::vector<std::string> split_path(std::string_view path) {
  std::vector<std::string> parts(1);
  bool quoted = false;
  for (const char c : path) {
    if (c == '"') {
      quoted = !quoted;
      continue;
    }
    if (!quoted && (c == '.' || c == '[')) parts.emplace_back();
    if (quoted || c != '.') parts.back() += c;
  }
  return parts;
}

class Override {
 public:
  explicit Override(const std::string& assignment) : place_("--set " + shortened(assignment)) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos) fail("write it as KEY=VALUE, such as resin.viscosity=0.2.");
    path_ = split_path(trimmed(std::string_view(assignment).substr(0, equals)));
    const std::string value(trimmed(std::string_view(assignment).substr(equals + 1)));
    if (path_.size() > most_key_parts) fail(fmt::format("no key has more than {} parts.", most_key_parts));
    holder_ = parse_value(value);
  }

  Override(const std::string& key, std::string place) : place_(std::move(place)), path_(split_path(key)) {}

  std::vector<toml::node*> follow(toml::table& document) const {
    std::vector<toml::node*> trail(path_.size());
    toml::node* at = &document;
    for (std::size_t i = 0; i < path_.size() && at != nullptr; ++i) {
      at = at->is_table() ? at->as_table()->get(path_[i]) : list(*at, i).get(position(list(*at, i), i));
      trail[i] = at;
    }
    return trail;
  }

  void apply(toml::table& document) && {
    toml::node* at = &document;
    for (std::size_t i = 0; i + 1 < path_.size(); ++i) {
      if (toml::table* table = at->as_table()) {
        at = &table->emplace<toml::table>(path_[i]).first->second;
      } else {
        at = list(*at, i).get(position(list(*at, i), i));
      }
    }
    const std::size_t last = path_.size() - 1;
    holder_.get("value")->visit([&](auto& value) {
      if (toml::table* table = at->as_table()) {
        table->insert_or_assign(path_[last], std::move(value));
      } else {
        toml::array& items = list(*at, last);
        items.replace(items.cbegin() + position(items, last), std::move(value));
      }
    });
  }

 private:
  [[noreturn]] void fail(const std::string& message) const { throw InputError(place_, message); }

  [[nodiscard]] toml::table parse_value(const std::string& value) const {
    try {
      return parse_toml("value = " + value, place_);
    } catch (const InputError&) {  // the shell has taken the quotes off a text
    }
    if (valid_utf8(value) != value) fail("the value is not in UTF-8. Check the terminal's encoding.");
    toml::table holder = toml::parse("value = ''", place_);
    holder["value"].ref<std::string>() = value;
    return holder;
  }

  toml::array& list(toml::node& node, std::size_t part) const {
    if (!node.is_array())
      fail(fmt::format("\"{}\" is a single value in the case. Set it whole.", path_[part - 1]));
    return *node.as_array();
  }

  [[nodiscard]] std::ptrdiff_t position(const toml::array& items, std::size_t part) const {
    const std::string& wanted = path_[part];
    const std::string& list_name = path_[part - 1];
    if (wanted.starts_with('[')) {
      std::size_t index = items.size();
      const char* end = std::from_chars(wanted.data() + 1, wanted.data() + wanted.size(), index).ptr;
      if (std::string_view(end) != "]" || index >= items.size()) {
        fail(fmt::format("\"{}\" has no entry {}. It has {}, counted from 0.", list_name, wanted,
                         items.size()));
      }
      return static_cast<std::ptrdiff_t>(index);
    }
    std::vector<std::string> names;
    for (const toml::node& item : items) {
      const toml::node_view entry(item);
      names.push_back(entry["name"].value_or(entry["on"].value_or(entry["on"][0].value_or(""))));
    }
    const auto matches = std::ranges::count(names, wanted);
    if (matches == 1) return std::ranges::find(names, wanted) - names.begin();
    std::erase(names, "");
    fail(fmt::format("{} {} is called \"{}\".{}\n  {}{}[0] is the first.",
                     matches == 0 ? "no" : "more than one", list_name, wanted,
                     matches == 0 ? did_you_mean(wanted, names) : "",
                     names.empty() ? "" : "The names are: " + list_of(names) + ". ", list_name));
  }

  std::string place_;
  std::vector<std::string> path_;
  toml::table holder_;
};

}  // namespace

void apply_override(toml::table& document, const std::string& assignment) {
  Override(assignment).apply(document);
}

std::vector<toml::node*> follow_key(toml::table& document, const std::string& key, const std::string& place) {
  return Override(key, place).follow(document);
}

}  // namespace wetout
