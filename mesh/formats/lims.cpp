#include "mesh/formats/lims.hpp"

#include <fmt/format.h>

#include "mesh/formats/group_maker.hpp"
#include "mesh/formats/line_reader.hpp"
#include "mesh/formats/mesh_builder.hpp"

namespace wetout {
namespace {

/// More than these are a field that varies from element to element, and no list of preforms.
constexpr std::size_t most_materials = 50;

std::string_view hint_for(std::string_view field) {
  return field.contains(',') ? "Write decimal points, and blanks between values." : "";
}

bool lies_in_xy_plane(const Mesh& mesh) {
  const Box box = mesh.bounds();
  return box.high.z - box.low.z <= 1e-6 * box.diagonal();
}

class LimsReader {
 public:
  explicit LimsReader(const std::filesystem::path& path)
      : lines_(path, hint_for), builder_(lines_.sources()) {}

  Mesh read() && {
    read_table("nodes", &LimsReader::read_node);
    read_table("elements", &LimsReader::read_element);
    builder_.link_nodes();
    static_cast<void>(builder_.index_elements());
    Mesh mesh = std::move(builder_).finish("Save it from LIMS with its geometry.");
    GroupMaker groups(mesh);
    if (materials_.size() <= most_materials && lies_in_xy_plane(mesh)) {
      for (int m = 0; m < count(materials_); ++m) {
        const auto& [h, vf, kxx, kxy, kyy] = materials_[m].values;
        groups.add_elements({fmt::format("material {}", m + 1), 0, 2, {}, StoredFabric{h, vf, kxx, kxy, kyy}},
                            std::move(materials_[m].elements));
      }
    }
    groups.add_elements({"channels", 0, 1, {}}, std::move(channels_));
    return mesh;
  }

 private:
  struct Material {
    std::array<double, 5> values;
    std::vector<Index> elements;
  };

  void advance() {
    for (line_ = trimmed(lines_.next()); line_.starts_with('#'); line_ = trimmed(lines_.next())) {
      has_solids_ = has_solids_ || begins_with(line_, "#!CONTAINS 3D");
    }
  }
  [[nodiscard]] bool at_row() const { return !line_.empty() && is_digit(line_.front()); }
  [[noreturn]] void fail(const std::string& message) const { lines_.fail(line_.data(), message); }

  void read_table(std::string_view items, void (LimsReader::*read_row)(std::string_view)) {
    if (line_.empty()) advance();
    std::string_view heading = line_;
    if (!is_word(take_until(heading, ':'), in_capitals(fmt::format("Number of {}", items)))) {
      fail(fmt::format("expected \"Number of {} : N\". This is not a LIMS dump, or it is cut short.", items));
    }
    const int rows = lines_.id(trimmed(heading), "a count");
    advance();
    while (!line_.empty() && !at_row() && !begins_with(line_, "NUMBER OF")) advance();
    std::int64_t found = 0;
    for (; at_row(); advance(), ++found) (this->*read_row)(line_);
    if (found != rows) {
      fail(
          fmt::format("the table of {} ends here after {} rows, but declares {}. It is damaged or cut short.",
                      items, found, rows));
    }
  }

  double take_real(std::string_view& row) const {
    const std::string_view field = take_word(row);
    if (field.empty()) fail("this row has too few values. The file is damaged or cut short.");
    return lines_.real(field);
  }

  void read_node(std::string_view row) {
    const Id id = lines_.id(take_word(row), "a node number");
    builder_.add_node(id, {take_real(row), take_real(row), take_real(row)}, line_.data());
    if (!row.empty()) fail("a node's row has four values, and this has more. Correct it.");
  }

  void read_element(std::string_view row) {
    if (&row.back() == lines_.sources().end()) fail("the file ends inside this row. Copy or save it again.");
    const Id id = lines_.id(take_word(row), "an element number");
    const int corners = lines_.id(take_word(row), "a count of nodes");
    if (corners < 2 || corners > 4 || (corners == 4 && has_solids_)) refuse_solid(id);
    std::array<Id, 4> nodes{};
    for (int i = 0; i < corners; ++i) nodes[i] = lines_.id(take_word(row), "a node number");
    constexpr std::array kinds{Kind::line, Kind::triangle, Kind::quad};
    const Index element =
        builder_.add_element(kinds[corners - 2], id, std::span(nodes).first(corners), line_.data());
    if (corners == 2) return channels_.push_back(element);

    const std::array values{take_real(row), take_real(row), take_real(row), take_real(row), take_real(row)};
    if (corners == 4 && !row.empty()) refuse_solid(id);
    if (materials_.size() > most_materials) return;
    const auto known = std::ranges::find(materials_, values, &Material::values);
    (known == materials_.end() ? materials_.emplace_back(Material{values, {}}) : *known)
        .elements.push_back(element);
  }

  [[noreturn]] void refuse_solid(Id id) const {
    fail(
        fmt::format("element {} is or may be a solid, and only lines and shells are read from LIMS files. "
                    "Export the mesh as Nastran or Abaqus.",
                    id));
  }

  LineReader lines_;
  MeshBuilder builder_;
  std::string_view line_;
  bool has_solids_ = false;
  std::vector<Material> materials_;
  std::vector<Index> channels_;
};

}  // namespace

Mesh read_lims(const std::filesystem::path& path) { return LimsReader(path).read(); }

}  // namespace wetout
