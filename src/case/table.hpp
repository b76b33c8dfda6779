#pragma once
#include <toml++/toml.h>

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "mesh/index.hpp"
#include "mesh/vec3.hpp"
#include "src/case/units.hpp"

namespace wetout {

/// A value on one line, as it would be typed.
std::string to_toml(const toml::node& node);

/// None unless it is a number with no fraction.
std::optional<std::int64_t> whole_value(const toml::node& node);

/// Of a case file or a library, in bytes.
inline constexpr double largest_toml = 16e6;
/// Of a dotted key. toml++ frees nested tables by recursion, and does not limit these.
inline constexpr int most_key_parts = 16;

/// Throws InputError.
toml::table parse_toml(std::string_view text, const std::string& name);

/// "file:line", or the --set that made the node.
std::string place_of(const toml::node& node);

/// Gives the table a copy of the value, unless it has that key. A plain copy would forget its place.
void insert_copy(toml::table& table, std::string_view key, const toml::node& value);

/// One value of the case file. Reading it converts it to SI units in the document too, so that the
/// document ends up as the case was understood. Every fault is an InputError at the value's place.
class Value {
 public:
  Value(toml::table& table, std::string key);

  [[nodiscard]] const std::string& place() const { return place_; }
  /// Says `key = value` as it was typed, then the message.
  [[noreturn]] void fail(const std::string& message) const;

  [[nodiscard]] bool is_text(std::string_view word) const;
  [[nodiscard]] bool is_flag() const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] std::string text() const;
  /// Whether it is a whole number or a text, but not one of several numbers.
  [[nodiscard]] bool is_name() const;
  [[nodiscard]] bool is_table() const { return node().is_table(); }
  /// A file's path, from `folder`.
  std::filesystem::path path(const std::filesystem::path& folder);
  /// One name or a list of them; a whole number counts as a name.
  [[nodiscard]] std::vector<std::string> names() const;
  /// The position of the value among the choices.
  [[nodiscard]] int choice(const std::vector<std::string>& choices) const;
  [[nodiscard]] std::int64_t whole_number(std::int64_t least, std::int64_t most) const;
  [[nodiscard]] std::vector<Index> counts(int how_many) const;
  [[nodiscard]] const Unit& unit(const Quantity& quantity) const;

  double number(const Quantity& quantity);
  /// A list, one number, or a text of several numbers and one unit.
  std::vector<double> numbers(const Quantity& quantity, int fewest, int most);
  Vec3 point();
  /// A list of them.
  std::vector<Vec3> points(int fewest, int most);
  /// A unit vector.
  Vec3 direction();
  /// Absolute, in Pa. `units` gets those that they were typed in.
  std::vector<double> pressures(double ambient, int most, std::vector<Unit>& units);
  /// In K. It must carry its unit.
  double temperature();

  template <class T>
  void rewrite(T value) {
    table_.insert_or_assign(key_, std::move(value));
  }

 private:
  [[nodiscard]] const toml::node& node() const { return *table_.get(key_); }
  [[nodiscard]] std::vector<const toml::node*> items() const;
  [[nodiscard]] Measured measure(const toml::node& item, const Quantity& quantity) const;
  /// Of one item or a list, each in range.
  [[nodiscard]] std::vector<double> checked_numbers(const toml::node& of, const Quantity& quantity) const;
  /// Turns the unit parser's complaints into faults of this value.
  template <class Work>
  decltype(auto) blaming_this(Work work) const;

  toml::table& table_;
  std::string key_;
  std::string place_;
  std::string typed_;
};

/// One table of the case file, which may hold only the keys that it is made with.
class Table {
 public:
  /// @param title  as users know it, such as "[[gate]]"
  Table(toml::table& table, std::string title, std::string place, const std::vector<std::string>& keys);

  [[nodiscard]] const std::string& place() const { return place_; }
  [[noreturn]] void fail(const std::string& message) const;

  [[nodiscard]] std::optional<Value> find(const std::string& key);
  /// @param hint  what to say if it is missing
  [[nodiscard]] Value need(const std::string& key, std::string_view hint);
  /// The one of these keys that is given, if any. It refuses two.
  [[nodiscard]] std::optional<std::string> one_of(const std::vector<std::string>& keys);
  /// Refuses a key that would be ignored.
  void forbid(const std::string& key, const std::string& reason);

  /// `[key]`, empty if it is missing.
  [[nodiscard]] Table section(const std::string& key, const std::vector<std::string>& keys);
  /// Each `[[key]]`.
  [[nodiscard]] std::vector<Table> list(const std::string& key, const std::vector<std::string>& keys);

 private:
  toml::table* table_;
  std::string title_;
  std::string place_;
};

/// Gives the entries of one list distinct names.
class Names {
 public:
  std::string read(Table& table, const std::string& fallback);

 private:
  std::set<std::string> taken_;
  std::map<std::string, int> repeats_;  ///< of each fallback
};

}  // namespace wetout
