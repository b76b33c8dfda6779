#include "src/cli/measured_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <regex>

#include "src/case/csv.hpp"
#include "src/case/units.hpp"

namespace wetout {
namespace {

constexpr std::size_t most_rows = 10'000;
constexpr double largest_file = 100e6;
constexpr std::string_view how_to_name =
    R"(Name the columns in a first row: "sensor, time [s]", or "x [mm], y [mm], z [mm], time [s]")";

struct Column {
  int place = -1;
  std::string unit;
  int likeness = 0;  ///< of its heading to what is looked for
};

struct Layout {
  Column name, time;
  std::array<Column, 3> axes;
  int width = 0, line = 0;
  int units = -1;  ///< a column that gives each row's

  [[nodiscard]] bool has_points() const { return axes[0].place >= 0 && axes[1].place >= 0; }
};

std::string lower_case(std::string_view text) {
  std::string lower(text.substr(0, 200));
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

/// As the table of units has it.
std::string short_unit(const std::string& unit) {
  static const std::map<std::string, std::string> long_names{
      {"second", "s"}, {"sec", "s"},         {"minute", "min"},   {"min", "min"},
      {"hour", "h"},   {"hr", "h"},          {"metre", "m"},      {"meter", "m"},
      {"inche", "in"}, {"millimetre", "mm"}, {"millimeter", "mm"}};
  const auto found = long_names.find(unit.ends_with('s') ? unit.substr(0, unit.size() - 1) : unit);
  return found == long_names.end() ? unit : found->second;
}

bool is_unit_of(const std::string& unit, const Quantity& quantity) {
  return unit.empty() || unit.contains(':') || std::ranges::contains(quantity.units, unit, &Unit::name);
}

/// A unit may stand in brackets, or after a slash, an underscore, a blank or "in". So "time of day" and "T
/// [C]" look like times with odd units, and give way to a better heading.
Layout columns_named(const CsvFile& file, const CsvFile::Heading& heading) {
  static const std::string unit = R"((?:[ _/,(\[]+(?:in )?([^\])]*)[\])]?)?)";
  static const std::regex axis(
      R"((?:(?:position|pos|coord|coordinate)[ _.-]?)?([xyz])(?:[ _-]?(?:position|pos|coordinate|coord))?)" +
      unit);
  static const std::regex time(
      R"((?:measured[ _]?)?(?:arrival[ _]?time|time[ _]of[ _]arrival|arrival|time|t|measured))" + unit);
  static const std::regex name(
      R"((sensor|probe|point|channel|location)?[ _]?(name|id|label|#|no\.?|nr\.?)?)");
  Layout columns{.name = {}, .time = {}, .axes = {}, .width = count(heading.cells), .line = heading.line};
  for (int place = 0; place < columns.width; ++place) {
    const std::string cell = lower_case(heading.cells[place]);
    const auto take = [&](Column& column, const std::string& its_unit, const Quantity& quantity) {
      const int likeness = is_unit_of(its_unit, quantity) ? 2 : 1;
      if (likeness == 2 && column.likeness == 2)
        file.fail_at(heading.line, fmt::format(R"("{}" and "{}" name the same thing. Keep one of them.)",
                                               heading.cells[column.place], heading.cells[place]));
      if (likeness > column.likeness) column = {place, its_unit, likeness};
    };
    if (std::smatch found; std::regex_match(cell, found, axis)) {
      take(columns.axes[found.str(1)[0] - 'x'], short_unit(found[2]), quantities::coordinate);
    } else if (std::regex_match(cell, found, time)) {
      take(columns.time, short_unit(found[1]), quantities::time);
    } else if (!cell.empty() && std::regex_match(cell, found, name)) {
      const int likeness = 1 + (found[1].matched ? 1 : 0) + (found[2] == "name" ? 2 : 0);
      if (likeness > columns.name.likeness) columns.name = {place, "", likeness};
    } else if (cell == "unit" || cell == "units") {
      columns.units = place;
    }
  }
  return columns;
}

double unit_of(const CsvFile& file, const Layout& columns, const Column& column, const Quantity& quantity) {
  try {
    return column.unit.empty() ? 1 : find_unit(column.unit, quantity).in_si;
  } catch (const std::invalid_argument& error) {
    file.fail_at(columns.line, fmt::format("column {}: {}", column.place + 1, error.what()));
  }
}

/// As a stopwatch shows it, or as wetout prints it. Two parts of a clock need the heading to say which they
/// are.
std::optional<double> compound_time(const CsvFile& file, const std::string& cell, const std::string& unit) {
  static const std::regex clock(R"((?:(\d{1,6}):)?(\d{1,6}):([0-5]\d(?:[.,]\d{1,9})?))");
  static const std::regex words(
      R"((?:(\d{1,6}) ?h ?)?(?:(\d{1,6}(?:[.,]\d{1,9})?) ?min ?)?(?:(\d{1,9}(?:[.,]\d{1,9})?) ?s)?)");
  std::smatch parts;
  const bool is_clock = std::regex_match(cell, parts, clock);
  if (!is_clock && !std::regex_match(cell, parts, words)) return std::nullopt;
  double seconds = 0;
  for (int k = 1; k <= 3; ++k) {
    std::string number = parts[k].matched ? parts.str(k) : "0";
    std::ranges::replace(number, ',', '.');
    seconds = 60 * seconds + std::stod(number);
  }
  if (!is_clock) return seconds;
  const auto colons = std::ranges::count(unit, ':');
  if (colons == std::ranges::count(cell, ':'))
    return colons == 1 && unit.starts_with('h') ? 60 * seconds : seconds;
  // A spreadsheet turns 10:12 into 10:12:00.
  if (parts[1].matched && (unit.empty() || !cell.ends_with(":00"))) return seconds;
  file.fail(
      fmt::format(R"("{}" may be in hours or in minutes. Say how it is written in the heading: "time [{}]".)",
                  cell, parts[1].matched ? "h:mm:ss" : R"(mm:ss]" or "time [h:mm)"));
}

std::optional<double> read_time(CsvFile& file, const Layout& columns) {
  static const std::regex never("|-|–|dry|nan|n/a|#n/a|na|none|null|never");
  const std::string cell = lower_case(file.cell(columns.time.place));
  if (std::regex_match(cell, never)) return std::nullopt;
  if (const std::optional<double> time = compound_time(file, cell, columns.time.unit)) return time;
  const double time =
      file.number(columns.time.place) * unit_of(file, columns, columns.time, quantities::time);
  if (time < 0) file.fail("this time is before the start. Count from when the first gate opened.");
  if (time > 1e9) file.fail("this time is over thirty years. Count from when the first gate opened.");
  return time;
}

}  // namespace

std::vector<Measurement> read_measured_file(const std::filesystem::path& path) {
  const auto is_heading = [](const CsvFile& file, const CsvFile::Heading& heading) {
    const Layout columns = columns_named(file, heading);
    return columns.time.place >= 0 && (columns.has_points() || columns.name.place >= 0);
  };
  CsvFile file(path, largest_file, is_heading, how_to_name);
  const Layout columns = columns_named(file, file.headings().front());
  if (columns.units >= 0)
    file.fail_at(columns.line, R"(units go in the headings, as in "time [min]". Remove their column.)");
  std::vector<Measurement> rows;
  while (file.next_row(columns.width)) {
    if (rows.size() == most_rows) file.fail(fmt::format("the limit is {} rows. Keep fewer.", most_rows));
    Measurement& row = rows.emplace_back();
    row.place = fmt::format("{}:{}", path.string(), file.line());
    if (columns.name.place >= 0) row.name = file.text(columns.name.place);
    row.time = read_time(file, columns);
    if (!columns.has_points()) continue;
    if (!row.name.empty() && file.cell(columns.axes[0].place).empty() &&
        file.cell(columns.axes[1].place).empty())
      continue;
    const auto coordinate = [&](const Column& axis) {
      if (axis.place < 0) return 0.0;
      const double metres = file.number(axis.place) * unit_of(file, columns, axis, quantities::coordinate);
      if (std::abs(metres) <= quantities::coordinate.most) return metres;
      file.fail(fmt::format("column {} holds {:g} m, and the limit is {:g} m. Correct it.", axis.place + 1,
                            metres, quantities::coordinate.most));
    };
    row.at = Vec3{coordinate(columns.axes[0]), coordinate(columns.axes[1]), coordinate(columns.axes[2])};
    row.has_z = columns.axes[2].place >= 0;
  }
  if (rows.empty()) file.fail_at(columns.line, "there are no rows under these headings.");
  return rows;
}

}  // namespace wetout
