#include "src/case/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <sstream>

#include "mesh/input_error.hpp"
#include "src/case/spelling.hpp"
#include "src/case/toml_size.hpp"

namespace wetout {
namespace {

constexpr std::size_t most_entries = 100'000;
/// Ends a source's name that is a whole place, to which no line is to be added.
constexpr char whole_place = '\0';

std::vector<const toml::node*> items_of(const toml::node& node) {
  if (!node.is_array()) return {&node};
  std::vector<const toml::node*> all;
  for (const toml::node& item : *node.as_array()) all.push_back(&item);
  return all;
}

}  // namespace

std::string to_toml(const toml::node& node) {
  if (const auto* real = node.as_floating_point()) return fmt::format("{:.15g}", real->get());
  if (const auto* list = node.as_array()) {
    std::vector<std::string> items;
    for (const toml::node& item : *list) items.push_back(to_toml(item));
    return fmt::format("[{}]", fmt::join(items, ", "));
  }
  if (const auto* table = node.as_table()) {
    std::vector<std::string> entries;
    for (const auto& [key, value] : *table)
      entries.push_back(fmt::format("{} = {}", key.str(), to_toml(value)));
    return fmt::format("{{ {} }}", fmt::join(entries, ", "));
  }
  std::ostringstream text;
  text << toml::toml_formatter(node, toml::format_flags::allow_unicode_strings);
  return text.str();
}

toml::table parse_toml(std::string_view text, const std::string& name) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw InputError(name + ":1", "the file is saved as UTF-16. Save it as UTF-8.");
  }
  if (text.starts_with("$MeshFormat")) {
    throw InputError(name + ":1", "this is a mesh. Give a case file, which names the mesh under [mesh].");
  }
  check_toml_size(text, name);
  try {
    return toml::parse(text, name);
  } catch (const toml::parse_error& error) {
    throw InputError(
        fmt::format("{}:{}", name, error.source().begin.line),
        fmt::format("this is not valid TOML. {}.\n  Texts, and numbers with a unit, go in straight quotes: "
                    "\"3 mm\". The file must be UTF-8.",
                    error.description()));
  }
}

std::string place_of(const toml::node& node) {
  const toml::source_region& source = node.source();
  if (!source.path) return "--set";
  if (source.path->ends_with(whole_place)) return source.path->substr(0, source.path->size() - 1);
  return source.path->starts_with("--set ") ? *source.path
                                            : fmt::format("{}:{}", *source.path, source.begin.line);
}

void insert_copy(toml::table& table, std::string_view key, const toml::node& value) {
  if (table.contains(key)) return;
  // Only parsing gives a node a source.
  std::ostringstream text;
  text << "copy = ";
  value.is_table() ? text << "{}" : text << toml::toml_formatter(value);
  toml::table holder = toml::parse(text.str(), place_of(value) + whole_place);
  if (const toml::table* entries = value.as_table()) {
    for (const auto& [name, entry] : *entries) insert_copy(*holder["copy"].as_table(), name.str(), entry);
  }
  holder.get("copy")->visit([&](auto& copy) { table.insert(key, std::move(copy)); });
}

std::optional<std::int64_t> whole_value(const toml::node& node) {
  if (const auto* whole = node.as_integer()) return whole->get();
  // toml++'s own conversion is undefined for a real that is out of range.
  const auto* real = node.as_floating_point();
  if (real == nullptr || !(std::abs(real->get()) < 1e18) || real->get() != std::floor(real->get()))
    return std::nullopt;
  return static_cast<std::int64_t>(real->get());
}

Value::Value(toml::table& table, std::string key)
    : table_(table), key_(std::move(key)), place_(place_of(node())), typed_(to_toml(node())) {
  for (const toml::node* item : items()) {
    if (place_of(*item).starts_with("--set")) place_ = place_of(*item);
  }
}

void Value::fail(const std::string& message) const {
  throw InputError(place_, fmt::format("{} = {} is wrong. {}", key_, shortened(typed_), message));
}

template <class Work>
decltype(auto) Value::blaming_this(Work work) const {
  try {
    return work();
  } catch (const std::invalid_argument& complaint) {
    fail(complaint.what());
  }
}

std::vector<const toml::node*> Value::items() const { return items_of(node()); }

bool Value::is_text(std::string_view word) const { return node().value<std::string_view>() == word; }

bool Value::is_flag() const { return node().is_boolean(); }

bool Value::flag() const {
  if (!is_flag()) fail("It should be true or false, without quotes.");
  return node().as_boolean()->get();
}

bool Value::is_name() const {
  if (!node().is_string()) return node().is_integer();
  try {
    return parse_measured(text(), quantities::coordinate).values.size() < 2;
  } catch (const std::invalid_argument&) {
    return true;
  }
}

std::filesystem::path Value::path(const std::filesystem::path& folder) {
  std::string typed = text();
  std::ranges::replace(typed, '\\', '/');
  rewrite(std::filesystem::absolute(folder / typed).lexically_normal().string());
  return folder / typed;
}

std::string Value::text() const {
  if (node().is_integer()) return typed_;
  if (!node().is_string() || is_text("")) fail("It should be a text in quotes.");
  return node().as_string()->get();
}

std::vector<std::string> Value::names() const {
  std::vector<std::string> names;
  for (const toml::node* item : items()) {
    if (!item->is_string() && !item->is_integer()) fail("It should be a name in quotes, or a list of names.");
    names.push_back(item->value_or(to_toml(*item)));
  }
  if (names.empty()) fail("It should name at least one group.");
  return names;
}

int Value::choice(const std::vector<std::string>& choices) const {
  const auto found = std::ranges::find(choices, text());
  if (found == choices.end())
    fail(fmt::format("It should be one of: {}.{}", list_of(choices), did_you_mean(text(), choices)));
  return static_cast<int>(found - choices.begin());
}

std::int64_t Value::whole_number(std::int64_t least, std::int64_t most) const {
  const std::optional<std::int64_t> number = whole_value(node());
  if (!number || *number < least || *number > most) {
    fail(fmt::format("It should be a whole number from {} to {}.", least, most));
  }
  return *number;
}

std::vector<Index> Value::counts(int how_many) const {
  std::vector<Index> numbers;
  for (const toml::node* item : items()) {
    // A count that is cut down to the largest Index is still past every limit.
    numbers.push_back(static_cast<Index>(
        std::clamp<std::int64_t>(whole_value(*item).value_or(0), 0, std::numeric_limits<Index>::max())));
  }
  if (count(numbers) != how_many || std::ranges::min(numbers) < 1) {
    fail(fmt::format("It should be a list of {} whole numbers, each 1 or more.", how_many));
  }
  return numbers;
}

const Unit& Value::unit(const Quantity& quantity) const {
  return blaming_this([&]() -> const Unit& { return find_unit(text(), quantity); });
}

Measured Value::measure(const toml::node& item, const Quantity& quantity) const {
  if (const auto* whole = item.as_integer())
    return {{static_cast<double>(whole->get())}, &quantity.units.front()};
  if (const auto* real = item.as_floating_point()) return {{real->get()}, &quantity.units.front()};
  return blaming_this([&] { return parse_measured(item.value_or(""), quantity); });
}

std::vector<double> Value::checked_numbers(const toml::node& of, const Quantity& quantity) const {
  std::vector<double> values;
  for (const toml::node* item : items_of(of))
    std::ranges::copy(measure(*item, quantity).values, std::back_inserter(values));
  for (const double value : values) blaming_this([&] { check_range(value, quantity); });
  return values;
}

std::vector<double> Value::numbers(const Quantity& quantity, int fewest, int most) {
  std::vector<double> values = checked_numbers(node(), quantity);
  if (count(values) < fewest || count(values) > most) {
    fail(most == 1        ? fmt::format("It should be one number, such as {}.", quantity.example)
         : fewest == most ? fmt::format("It should be {} numbers.", most)
                          : fmt::format("It should be {} to {} numbers.", fewest, most));
  }
  toml::array understood;
  for (const double value : values) understood.push_back(value);
  values.size() == 1 ? rewrite(values.front()) : rewrite(std::move(understood));
  return values;
}

double Value::number(const Quantity& quantity) { return numbers(quantity, 1, 1).front(); }

Vec3 Value::point() {
  const std::vector<double> xyz = numbers(quantities::coordinate, 3, 3);
  return {xyz[0], xyz[1], xyz[2]};
}

std::vector<Vec3> Value::points(int fewest, int most) {
  std::vector<Vec3> points;
  toml::array understood;
  for (const toml::node* item : items()) {
    const std::vector<double> xyz = checked_numbers(*item, quantities::coordinate);
    if (xyz.size() != 3) break;
    points.push_back({xyz[0], xyz[1], xyz[2]});
    understood.push_back(toml::array{xyz[0], xyz[1], xyz[2]});
  }
  if (points.size() < items().size() || count(points) < fewest || count(points) > most) {
    fail(fmt::format(R"(It should be a list of {} points, such as [[0, 0, 0], "120 40 6 mm"].)",
                     fewest == most ? std::to_string(most) : fmt::format("{} to {}", fewest, most)));
  }
  rewrite(std::move(understood));
  return points;
}

Vec3 Value::direction() {
  const Vec3 vector = point();
  if (norm(vector) < 1e-100) fail("A direction cannot have zero length.");
  return normalized(vector);
}

std::vector<double> Value::pressures(double ambient, int most, std::vector<Unit>& units) {
  if (most == 1 && (node().is_array() || node().is_table())) fail("It should be one pressure.");
  toml::array absolute;
  for (const toml::node* item : items()) {
    const std::string_view word = item->value_or(std::string_view());
    const bool is_named = word == "ambient" || word == "vacuum";
    const Measured measured = is_named ? Measured{{0}, nullptr} : measure(*item, quantities::pressure);
    units.push_back(is_named ? Unit{"", 1, word == "ambient"} : *measured.unit);
    for (const double value : measured.values) absolute.push_back(value + (units.back().gauge ? ambient : 0));
  }
  rewrite(std::move(absolute));
  return numbers(quantities::pressure, 1, most);
}

double Value::temperature() {
  const std::string typed = node().value_or(std::string());
  if (typed.find_first_of("KCF") == std::string::npos)
    fail(R"(A temperature carries its unit: "40 C", "104 F" or "313 K".)");
  const double kelvin = number(quantities::temperature);
  rewrite(fmt::format("{:.15g} K", kelvin));
  return kelvin;
}

Table::Table(toml::table& table, std::string title, std::string place, const std::vector<std::string>& keys)
    : table_(&table), title_(std::move(title)), place_(std::move(place)) {
  for (const auto& [key, value] : table) {
    if (std::ranges::contains(keys, key.str())) continue;
    throw InputError(place_of(value),
                     fmt::format("{} has no key \"{}\".{}\n  Its keys are: {}.", title_, shortened(key.str()),
                                 did_you_mean(key.str(), keys), list_of(keys)));
  }
}

void Table::fail(const std::string& message) const { throw InputError(place_, message); }

std::optional<Value> Table::find(const std::string& key) {
  if (!table_->contains(key)) return std::nullopt;
  return Value(*table_, key);
}

Value Table::need(const std::string& key, std::string_view hint) {
  if (!table_->contains(key)) fail(fmt::format("{} needs \"{}\": {}.", title_, key, hint));
  return {*table_, key};
}

std::optional<std::string> Table::one_of(const std::vector<std::string>& keys) {
  std::optional<std::string> given;
  for (const std::string& key : keys) {
    if (given) forbid(key, fmt::format("Only one of {} can be given, and \"{}\" is.", list_of(keys), *given));
    if (table_->contains(key)) given = key;
  }
  return given;
}

void Table::forbid(const std::string& key, const std::string& reason) {
  if (const std::optional<Value> value = find(key)) value->fail(reason + " Remove it.");
}

Table Table::section(const std::string& key, const std::vector<std::string>& keys) {
  const auto [entry, was_missing] = table_->emplace<toml::table>(key);
  toml::node& node = entry->second;
  if (!node.is_table())
    throw InputError(place_of(node), fmt::format("write \"{0}\" as a section, [{0}].", key));
  return {*node.as_table(), title_.starts_with('[') ? '"' + key + '"' : "[" + key + "]",
          was_missing ? place_ : place_of(node), keys};
}

std::vector<Table> Table::list(const std::string& key, const std::vector<std::string>& keys) {
  std::vector<Table> tables;
  toml::node* node = table_->get(key);
  if (node == nullptr || (node->is_array() && node->as_array()->empty())) return tables;
  const std::string title =
      "[[" + (title_.starts_with("[[") ? title_.substr(2, title_.size() - 4) + "." : "") + key + "]]";
  if (!node->is_array_of_tables()) {
    throw InputError(
        place_of(*node),
        fmt::format("write each entry of \"{}\" as a section in double brackets, {}.", key, title));
  }
  if (const toml::node* excess = node->as_array()->get(most_entries))
    throw InputError(place_of(*excess), fmt::format("at most {} of {} can be given.", most_entries, title));
  for (toml::node& item : *node->as_array())
    tables.emplace_back(*item.as_table(), title, place_of(item), keys);
  return tables;
}

std::string Names::read(Table& table, const std::string& fallback) {
  const std::optional<Value> given = table.find("name");
  std::string name = given ? given->text() : fallback;
  while (!taken_.insert(name).second) {
    if (given) given->fail("An earlier entry has that name.");
    name = fmt::format("{} {}", fallback, ++repeats_[fallback] + 1);
  }
  return name;
}

}  // namespace wetout
