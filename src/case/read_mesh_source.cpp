#include "src/case/read_mesh_source.hpp"

#include <fmt/format.h>

#include "mesh/element_geometry.hpp"
#include "mesh/formats/read_mesh.hpp"
#include "mesh/input_error.hpp"
#include "mesh/merge.hpp"
#include "mesh/problems.hpp"
#include "mesh/shapes.hpp"
#include "src/case/mesh_scale.hpp"
#include "src/case/read_sections.hpp"
#include "src/case/spelling.hpp"

namespace wetout {
namespace {

const std::vector<std::string> shape_keys{"shape",  "size",  "radius", "hole_radius",
                                          "height", "cells", "element"};

/// What `merge` asks for.
struct Merge {
  std::optional<double> tolerance;  ///< [m]; none for the default
  std::string place;
};

std::optional<Merge> read_merge(Table& table) {
  std::optional<Value> value = table.find("merge");
  if (!value || (value->is_flag() && !value->flag())) return std::nullopt;
  if (value->is_flag()) return Merge{std::nullopt, value->place()};
  if (value->is_text("true") || value->is_text("false")) value->fail("Write it without quotes.");
  return Merge{value->number(quantities::length), value->place()};
}

void apply(const Merge& merge, Mesh& mesh, const Unit& unit, const std::string& name) {
  const std::optional<Index> collapsed = merge_nodes(mesh, merge.tolerance);
  if (!collapsed) return;
  throw InputError(
      merge.place,
      fmt::format("merging nodes{} would collapse element {} of {}, at {}.\n  {}",
                  merge.tolerance ? fmt::format(" within {:g} mm", *merge.tolerance * 1e3) : "",
                  mesh.elements.ids[*collapsed], name,
                  point_in_words(ElementGeometry(mesh, *collapsed).centre() / unit.in_si, unit.name),
                  merge.tolerance ? "Give a smaller tolerance, or merge = true." : "Mend the mesh there."));
}

/// Scales and merges what `make` gives, as the table says.
MeshSource in_metres(Table& table, const std::string& name, const std::function<Mesh()>& make) {
  const Value unit_key =
      table.need("unit", R"(mesh files do not say theirs, so give "m", "mm" or "in", for example)");
  const Unit unit = unit_key.unit(quantities::length);
  return {name,
          [=, merge = read_merge(table), unit_place = unit_key.place()] {
            Mesh mesh = make();
            check_scale(mesh.bounds(), unit, name, unit_place);
            if (unit.in_si != 1) {
              for (Vec3& point : mesh.points) point = unit.in_si * point;
            }
            if (merge) apply(*merge, mesh, unit, name);
            return mesh;
          },
          unit};
}

MeshSource read_file_source(Table& table, Value file, const std::filesystem::path& folder) {
  for (const std::string& key : shape_keys)
    table.forbid(key, "It is for built-in shapes, and the mesh is a file.");
  const std::string typed = file.text();
  return in_metres(table, typed, [path = file.path(folder), place = file.place()] {
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error)) {
      throw InputError(place, fmt::format("there is no mesh file {}. A relative path starts from the "
                                          "case file's folder.",
                                          path.string()));
    }
    return read_mesh(path);
  });
}

MeshSource read_given_source(Table& table, const GivenMesh& given) {
  for (const std::string& key : joined(shape_keys, {"file"}))
    table.forbid(key, "The mesh is given as arrays.");
  return in_metres(table, "the mesh", given.make);
}

Kind read_element(Table& table, bool solid) {
  const std::vector<Kind> kinds = solid ? std::vector{Kind::hex, Kind::wedge, Kind::tet, Kind::pyramid}
                                        : std::vector{Kind::triangle, Kind::quad};
  std::vector<std::string> names;
  for (const Kind kind : kinds) names.emplace_back(traits(kind).name);
  const std::optional<Value> element = table.find("element");
  return kinds[element ? element->choice(names) : 0];
}

CellCounts read_cells(Table& table, bool solid, bool disc) {
  const Value value =
      table.need("cells", disc ? "how many there are outward, around and, with a height, upward"
                               : "how many there are along each side, such as [100, 50]");
  std::vector<Index> cells = value.counts(solid ? 3 : 2);
  cells.resize(3, 1);
  if (1.0 * cells[0] * cells[1] * cells[2] > 2e8)
    value.fail("A built-in shape has at most 200 million cells.");
  if (disc && cells[1] < 3) value.fail("A disc needs at least 3 cells around.");
  return {cells[0], cells[1], cells[2]};
}

int read_refine(Table& table) {
  const std::optional<Value> refine = table.find("refine");
  return refine ? static_cast<int>(refine->whole_number(0, 10)) : 0;
}

MeshSource shape_source(Table& table, std::string name, CellCounts cells, Kind kind,
                        std::function<Mesh()> make) {
  const double elements = 1.0 * cells[0] * cells[1] * cells[2] * elements_in_a_cell(kind);
  return {.name = std::move(name),
          .load = std::move(make),
          .known_elements = std::ldexp(elements, traits(kind).dimension * read_refine(table))};
}

MeshSource read_disc(Table& table) {
  table.forbid("size", "A disc has a radius and a hole_radius.");
  Value hole = table.need("hole_radius", "that of the hole in the disc's middle");
  std::optional<Value> height = table.find("height");
  const DiscSize size{hole.number(quantities::length),
                      table.need("radius", "that of the disc").number(quantities::length),
                      height ? height->number(quantities::length) : 0};
  if (size.hole_radius >= size.radius) hole.fail("It must be less than the radius.");
  const CellCounts cells = read_cells(table, size.height > 0, true);
  const Kind kind = read_element(table, size.height > 0);
  return shape_source(table, "the disc", cells, kind, [=] { return make_disc(size, cells, kind); });
}

MeshSource read_box(Table& table, bool solid) {
  for (const char* key : {"radius", "hole_radius", "height"}) table.forbid(key, "It is for a disc.");
  const int sides = solid ? 3 : 2;
  std::vector<double> size =
      table.need("size", "the lengths of its sides").numbers(quantities::length, sides, sides);
  size.resize(3);
  const CellCounts cells = read_cells(table, solid, false);
  const Kind kind = read_element(table, solid);
  return shape_source(table, solid ? "the block" : "the plate", cells, kind,
                      [=] { return make_box({size[0], size[1], size[2]}, cells, kind); });
}

MeshSource read_shape(Table& table) {
  table.forbid("unit", "It is for mesh files; a shape's sizes carry their own units.");
  table.forbid("merge", "It is for mesh files; a shape's nodes are all joined.");
  const int shape = table.need("shape", "").choice({"plate", "block", "disc"});
  return shape == 2 ? read_disc(table) : read_box(table, shape == 1);
}

}  // namespace

void make_way_for(const GivenMesh& given, toml::table& document) {
  toml::table* table = document.emplace<toml::table>("mesh").first->second.as_table();
  if (table == nullptr) return;  // the reader refuses that
  for (const std::string& key : joined(shape_keys, {"file"})) table->erase(key);
  // Parsed, so that a fault in it has a place.
  toml::table unit = parse_toml("unit = " + to_toml(toml::value(given.unit)), "<mesh>");
  table->insert_or_assign("unit", std::move(*unit.get_as<std::string>("unit")));
}

MeshSource read_mesh_source(Table& root, const std::filesystem::path& folder,
                            const std::optional<GivenMesh>& given) {
  std::vector<std::string> keys{"file", "unit", "merge", "refine"};
  keys.append_range(shape_keys);
  Table table = root.section("mesh", keys);
  MeshSource source =
      given ? read_given_source(table, *given)
      : table.find("shape") && !table.find("file")
          ? read_shape(table)
          : read_file_source(table, table.need("file", "a mesh file; or give a built-in \"shape\""), folder);
  source.refine = read_refine(table);
  const std::optional<Value> refine = table.find("refine");
  source.place = refine ? refine->place() : table.place();
  return source;
}

}  // namespace wetout
