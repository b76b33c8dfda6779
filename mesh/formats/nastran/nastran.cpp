#include "mesh/formats/nastran/nastran.hpp"

#include <fmt/format.h>

#include "mesh/formats/nastran/card_types.hpp"
#include "mesh/formats/nastran/coordinate_systems.hpp"
#include "mesh/formats/nastran/groups.hpp"

namespace wetout::nastran {
namespace {

constexpr std::string_view replication_advice =
    "Replication with = and * is not supported: import the deck in a preprocessor and export it again.";
constexpr std::string_view layout_advice =
    "Fields must keep to their 8 or 16 columns or have commas between them, and decimals need a point.";

std::string_view hint_for(std::string_view field) {
  if (field.starts_with('=') || field.starts_with('*')) return replication_advice;
  if (field.starts_with('%')) return "Symbols are not substituted: write the value itself.";
  return layout_advice;
}

bool is_in_name(char c) { return is_letter(c) || is_digit(c) || c == '_'; }

/// Misses those whose names span lines.
std::vector<Includes::Inclusion> skim_includes(const Sources& sources, std::string_view text) {
  std::vector<Includes::Inclusion> found;
  while (!text.empty()) {
    std::string_view line = trimmed(sources.take_line(text));
    const std::string_view word = take_while(line, is_in_name);
    if (is_word(word, "ENDDATA")) break;
    if (!is_word(word, "INCLUDE")) continue;
    line = trimmed(line);
    const char end = line.starts_with('\'') || line.starts_with('"') ? line.front() : '$';
    if (end != '$') line.remove_prefix(1);
    if (end == '$' || line.contains(end)) found.push_back({std::string(take_until(line, end)), word.data()});
  }
  return found;
}

class Reader {
 public:
  explicit Reader(const std::filesystem::path& path)
      : lines_(path, hint_for, skim_includes), builder_(lines_.sources()), systems_(lines_, builder_) {}

  Mesh read() && {
    for (std::string_view line = lines_.next(); !line.empty(); line = lines_.next()) read_line(line);
    at_end_ = true;
    finish_card();
    if (awaits_enddata_) {
      lines_.fail(lines_.sources().end(),
                  "the file ends without ENDDATA. If it was cut short, copy or export it "
                  "again; if it is whole, add that line.");
    }
    systems_.apply();
    const IdIndex nodes = builder_.link_nodes();
    const IdIndex elements = builder_.index_elements();
    Mesh mesh = std::move(builder_).finish(
        "It was read as Nastran bulk data, which has cards such as GRID and CQUAD4.");
    add_groups(mesh, grouping_, nodes, elements, lines_.sources());
    return mesh;
  }

 private:
  void read_line(std::string_view text) {
    std::string_view rest = trimmed(text);
    if (rest.front() == '$') return grouping_.comments.read(rest.substr(1));
    if (rest.front() == '#' || rest.starts_with("//")) return;  // OptiStruct's comments
    if (rest.front() == '=' && is_read_card()) lines_.fail(text.data(), std::string(replication_advice));
    const std::string_view word = is_letter(rest.front()) ? take_while(rest, is_in_name) : "";
    if (read_statement(word, rest)) return;
    const CardLine line(text);
    if (line.continues()) return continue_card(line);
    finish_card();
    start_card(word, line);
  }

  /// Reads a line that is not laid out in fields. False if it is none of those.
  bool read_statement(std::string_view word, std::string_view rest) {
    const bool is_set = is_word(word, "SET") && rest.substr(0, rest.find('$')).contains('=');
    if (!is_set && !is_word(word, "INCLUDE") && !is_word(word, "BEGIN") && !is_word(word, "ENDDATA"))
      return false;
    finish_card();
    if (is_set) {
      keep(read_case_control_set(rest, lines_));
    } else if (is_word(word, "INCLUDE")) {
      read_include(trimmed(rest), word.data());
    } else if (is_word(word, "BEGIN")) {
      begin_section(take_until(rest, '$'), word.data());
    } else {
      awaits_enddata_ = false;
      lines_.leave_file();
    }
    return true;
  }

  void read_include(std::string_view rest, Place place) {
    if (!rest.starts_with('\'') && !rest.starts_with('"'))
      return lines_.include(take_until(rest, '$'), place);
    const char quote = rest.front();
    std::string name;
    for (rest.remove_prefix(1); !rest.contains(quote); rest = lines_.next()) {
      name += trimmed(rest);
      if (lines_.peek().empty()) lines_.fail(place, "the name in this INCLUDE has no closing quote. Add it.");
    }
    lines_.include(name.append(take_until(rest, quote)), place);
  }

  void begin_section(std::string_view section, Place place) {
    if (!is_word(section, "BULK")) {
      lines_.fail(place,
                  fmt::format("BEGIN {} starts a superelement or module, which is numbered and placed on "
                              "its own. Export the mold as one flat mesh.",
                              excerpt(section)));
    }
    awaits_enddata_ = true;
  }

  [[nodiscard]] bool is_read_card() const {
    return type_.role == Role::grid || type_.role == Role::element || type_.role == Role::frame ||
           type_.role == Role::set;
  }

  /// Commands before the bulk data, such as "SET 1 ALL" for a plot, may start like a card.
  [[nodiscard]] bool is_command(std::string_view after_name) const {
    if (type_.role == Role::grid || type_.role == Role::element) return false;
    return type_.role == Role::set || !is_digit(after_name.front());
  }

  void start_card(std::string_view word, const CardLine& line) {
    if (!is_word(word, name_)) {
      name_ = in_capitals(word);
      type_of_name_ = card_type(name_);
    }
    type_ = type_of_name_;
    heading_ = std::exchange(grouping_.comments.heading, {});
    if (type_.role == Role::ignored) return;
    const std::string_view after_name = trimmed(line.head.substr(std::min(word.size(), line.head.size())));
    if (!after_name.empty() && after_name != "*") {
      if (!is_command(after_name)) {
        lines_.fail(word.data(),
                    fmt::format("cannot tell the fields of this {} apart. {}", name_, layout_advice));
      }
      type_ = {};
      return;
    }
    card_.start(word.data());
    card_.add_line(line);
  }

  void continue_card(const CardLine& line) {
    if (!is_read_card()) return;
    if (!card_.is_continued_by(line)) {
      lines_.fail(line.head.data(),
                  fmt::format("continuation {} does not match the marker {} above it. Put each "
                              "continuation right after its card.",
                              excerpt(line.head), excerpt(card_.marker())));
    }
    card_.add_line(line);
  }

  void finish_card() {
    switch (std::exchange(type_.role, Role::ignored)) {
      case Role::ignored:
        return;
      case Role::grid:
        return read_grid();
      case Role::grid_defaults:
        return systems_.set_default(card_[1]);
      case Role::frame:
        return systems_.define(name_, card_);
      case Role::element:
        return read_element();
      case Role::link:
        return grouping_.link_ids.push_back(parse_whole(card_[0]).value_or(0));
      case Role::property:
        return read_property();
      case Role::set:
        return keep(read_bulk_set(name_, card_, lines_));
      case Role::unknown_element:
        if (!parse_whole(card_[0])) return;
        lines_.fail(
            card_.place(),
            fmt::format("{} elements are not supported. Mesh the mold with ordinary beams, shells or "
                        "solids in three dimensions, or remove these cards if they are no part of it.",
                        excerpt(name_)));
      case Role::unsupported_geometry:
        lines_.fail(card_.place(),
                    fmt::format("{} makes or moves geometry in a way that is not supported. Export "
                                "the mold as one flat mesh of GRID cards.",
                                name_));
    }
  }

  void read_grid() {
    const Id id = lines_.id(card_[0], "a grid number");
    if (card_.size() <= 4 && (card_.marker().starts_with('*') || card_.marker().starts_with('+'))) {
      fail_incomplete(fmt::format("GRID {}, which lacks its third coordinate", id));
    }
    systems_.add_grid(card_[1]);
    builder_.add_node(id, {lines_.real(card_[2]), lines_.real(card_[3]), lines_.real(card_[4])},
                      card_.place());
  }

  void read_element() {
    const Id id = lines_.id(card_[0], "an element number");
    int property = 0;
    if (type_.has_property)
      property = card_[1].empty() ? Grouping::own_number : lines_.id(card_[1], "a property number");
    const int corners = traits(type_.kind).corners;
    std::array<Id, max_corners> nodes{};
    for (int i = 0; i < corners; ++i) {
      const std::string_view field = card_[i + (type_.has_property ? 2 : 1)];
      if (field.empty())
        fail_incomplete(fmt::format("{} {}, which has {} of {} nodes", name_, id, i, corners));
      nodes[i] = lines_.id(field, "a grid number");
    }
    builder_.add_element(type_.kind, id, std::span(nodes).first(corners), card_.place());
    grouping_.element_properties.push_back(property);
  }

  void read_property() {
    const auto number = parse_whole(card_[0]);
    if (!number || *number > std::numeric_limits<int>::max()) return;  // no element can have it
    grouping_.defined_properties.insert(static_cast<int>(*number));
    if (!heading_.empty()) grouping_.comments.property_names[static_cast<int>(*number)] = heading_;
  }

  void keep(std::optional<Set> set) {
    if (set) grouping_.sets.push_back(std::move(*set));
  }

  [[noreturn]] void fail_incomplete(const std::string& card) const {
    lines_.fail(card_.place(),
                at_end_
                    ? fmt::format("the file ends inside {}. It was cut short: copy or export it again.", card)
                    : fmt::format("this is {}. Complete it, with any continuation right after it.", card));
  }

  LineReader lines_;
  MeshBuilder builder_;
  CoordinateSystems systems_;
  Grouping grouping_;
  bool awaits_enddata_ = false;
  bool at_end_ = false;

  // The card being gathered. Cards come in long runs, so the type of the last name is kept.
  std::string name_;
  CardType type_of_name_, type_;
  Card card_;
  std::string_view heading_;
};

}  // namespace
}  // namespace wetout::nastran

namespace wetout {

Mesh read_nastran(const std::filesystem::path& path) { return nastran::Reader(path).read(); }

}  // namespace wetout
