#include "src/case/direction_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <optional>
#include <regex>

#include "src/case/csv.hpp"

namespace wetout {
namespace {

using Names = std::vector<std::string>;
using Components = std::array<int, 3>;

/// About 40 million rows. An int can count its lines.
constexpr double largest_file = 2e9;
constexpr std::string_view how_to_name = "Name the columns element, dx, dy and dz in a first row, each once";

struct Columns {
  int element;
  Components direction;
  int width;
};

/// Three columns whose names differ only in the axis, such as dir_x, dir_y and dir_z.
struct Vector {
  std::string stem;
  Components columns;
};

/// "dirx" for "Dir. X [-]", and for "dir(x)".
std::string plain_name(std::string name) {
  static const std::regex unit_or_sign(R"([(\[](?![xyz0-3][)\]])[^)\]]*[)\]]|[^a-z0-9])");
  name.resize(std::min<std::size_t>(name.size(), 100));
  for (char& c : name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return std::regex_replace(name, unit_or_sign, "");
}

std::vector<int> columns_matching(const Names& names, const char* pattern) {
  const std::regex wanted(pattern);
  std::vector<int> found;
  for (int column = 0; column < count(names); ++column) {
    if (std::regex_match(names[column], wanted)) found.push_back(column);
  }
  return found;
}

std::vector<int> element_columns(const Names& names) {
  const std::vector<int> found =
      columns_matching(names, "(element|elem|elt|el|e|cell)s?(id|no|nr|num|number|label|tag)?");
  return found.empty() ? columns_matching(names, "id|label|no|nr|number|tag") : found;
}

std::vector<Vector> vectors_among(const Names& names) {
  std::map<std::string, int> columns_by_name;
  for (int column = 0; column < count(names); ++column) columns_by_name.try_emplace(names[column], column);
  std::vector<Vector> vectors;
  for (int column = 0; column < count(names); ++column) {
    const std::string& name = names[column];
    for (const std::string_view axes : {"xyz", "123", "012", "ijk", "uvw"}) {
      for (std::size_t at = name.find(axes[0]); at != std::string::npos; at = name.find(axes[0], at + 1)) {
        const auto column_of = [&](char axis) {
          const auto found = columns_by_name.find(std::string(name).replace(at, 1, 1, axis));
          return found == columns_by_name.end() ? count(names) : found->second;
        };
        const Components columns{column, column_of(axes[1]), column_of(axes[2])};
        if (std::ranges::max(columns) < count(names))
          vectors.push_back({std::string(name).erase(at, 1), columns});
      }
    }
  }
  return vectors;
}

/// Those that may be the fibre direction. Beside another vector, plain x, y and z may be a position.
std::vector<Vector> directions_among(std::vector<Vector> vectors) {
  static const std::regex other("c|p|n|(cent|coord|pos|norm|node).*");
  static const std::regex fibre(
      "([dvfutek]|dir|direction|vec|vector|fib|fibre|fiber|warp|ori|orientation|comp|component)+1?");
  std::erase_if(vectors, [](const Vector& vector) { return std::regex_match(vector.stem, other); });
  if (vectors.size() == 1 && vectors.front().stem.empty()) return vectors;
  std::erase_if(vectors, [](const Vector& vector) { return !std::regex_match(vector.stem, fibre); });
  return vectors;
}

std::vector<int> without(std::vector<int> columns, int column) {
  std::erase(columns, column);
  return columns;
}

/// In a table of four columns, a name for either the element or the direction leaves only one reading.
std::optional<Columns> columns_named(const CsvFile& file, const CsvFile::Heading& heading) {
  Names names;
  for (const std::string& cell : heading.cells) names.push_back(plain_name(cell));
  const int width = count(names);
  const std::vector<int> elements = element_columns(names);
  const std::vector<Vector> vectors = vectors_among(names);
  const std::vector<Vector> directions = directions_among(vectors);
  if (elements.size() == 1 && directions.size() == 1)
    return Columns{elements.front(), directions.front().columns, width};

  std::vector<int> rest = file.filled_columns();
  if (rest.size() != 4 || (elements.empty() && vectors.empty())) return std::nullopt;
  const std::vector<int> unfit = columns_matching(names, "(node|grid|nid).*|.*(angle|theta|thickness).*");
  if (!unfit.empty()) {
    file.fail_at(heading.line,
                 fmt::format("the column \"{}\" is neither an element's number nor a component "
                             "of its direction. Export the direction as a vector for each element.",
                             heading.cells[unfit.front()]));
  }
  if (vectors.size() == 1) {
    for (const int column : vectors.front().columns) rest = without(rest, column);
    if (rest.size() == 1) return Columns{rest.front(), vectors.front().columns, width};
  } else if (elements.size() == 1) {
    rest = without(rest, elements.front());
    if (rest.size() == 3) return Columns{elements.front(), {rest[0], rest[1], rest[2]}, width};
  }
  file.fail_at(heading.line, fmt::format("these names do not fit the rows below. {}.", how_to_name));
}

Columns find_columns(const CsvFile& file) {
  for (const CsvFile::Heading& heading : file.headings()) {
    if (const std::optional<Columns> columns = columns_named(file, heading)) return *columns;
  }
  const std::vector<int>& filled = file.filled_columns();
  if (filled.size() != 4) {
    file.fail(
        fmt::format("this row has {} cells, and no names above it settle which are the element's number "
                    "and its direction.\n  {}, or keep only those four. Between commas, numbers need "
                    "decimal points.",
                    filled.size(), how_to_name));
  }
  return {filled[0], {filled[1], filled[2], filled[3]}, filled[3] + 1};
}

void drop_repeats(const CsvFile& file, std::vector<ElementDirection>& rows) {
  const auto repeats = [&](const ElementDirection& first, const ElementDirection& second) {
    if (first.element != second.element) return false;
    // A fibre has no sense, so the opposite vector is the same direction.
    if (norm(cross(first.direction, second.direction)) < 1e-6) return true;
    file.fail_at(second.line,
                 fmt::format("element {} has another direction on line {}. Keep one row for each "
                             "element, and give each ply a file of its own.",
                             first.element, first.line));
  };
  rows.erase(std::unique(rows.begin(), rows.end(), repeats), rows.end());
}

}  // namespace

std::vector<ElementDirection> read_direction_file(const std::filesystem::path& path) {
  CsvFile file(path, largest_file, 4, "an element's number and the three components of its fibre direction");
  const auto [element_column, xyz, width] = find_columns(file);
  std::vector<ElementDirection> rows;
  while (file.next_row(width)) {
    const Id element = file.whole_number(element_column);
    const Vec3 vector{file.number(xyz[0]), file.number(xyz[1]), file.number(xyz[2])};
    if (!std::isnormal(dot(vector, vector))) {
      file.fail(fmt::format("the direction of element {} has {} length. Give it a unit vector.", element,
                            norm(vector) < 1 ? "zero" : "no finite"));
    }
    rows.push_back({element, normalized(vector), file.line()});
  }
  if (!std::ranges::is_sorted(rows, {}, &ElementDirection::element))
    std::ranges::stable_sort(rows, {}, &ElementDirection::element);
  drop_repeats(file, rows);
  return rows;
}

}  // namespace wetout
