#include "mesh/formats/abaqus/blocks.hpp"

#include <fmt/format.h>

#include "mesh/formats/abaqus/element_types.hpp"

namespace wetout::abaqus {
namespace {

Vec3 take_point(std::string_view& line, const LineReader& file) {
  return {file.real(take_until(line, ',')), file.real(take_until(line, ',')),
          file.real(take_until(line, ','))};
}

void expect_no_more(std::string_view rest, const LineReader& file) {
  if (rest.find_first_not_of(", \t") == std::string_view::npos) return;
  file.fail(
      rest.data(),
      "this line has too many values, or the one before it too few. Correct it; decimals need a point.");
}

ElementType supported_type(const Keyword& keyword, const LineReader& file) {
  const std::string name = in_capitals(keyword.required("TYPE"));
  if (const auto type = element_type(name)) return *type;
  file.fail(
      keyword.place(),
      name.contains("AX")
          ? fmt::format("{} elements are axisymmetric. Revolve the mesh into shells or solids.",
                        excerpt(name))
          : fmt::format("{} elements are not supported. Mesh the mold with ordinary beams, shells or solids, "
                        "or remove this block if it is no part of it.",
                        excerpt(name)));
}

/// Reads one element, from as many lines as it takes, and returns its number.
Id read_element(std::string_view line, const ElementType& type, DataLines& data, MeshBuilder& builder) {
  const LineReader& file = data.file();
  const Place place = line.data();
  const Id id = file.id(take_until(line, ','), "an element number");
  std::array<Id, most_nodes> nodes;
  for (int i = 0; i < type.nodes; ++i) {
    if (line.empty()) line = data.next();
    if (line.empty()) {
      file.fail(place, fmt::format("element {} has {} of {} nodes. The file is damaged or cut short: copy or "
                                   "export it again.",
                                   id, i, type.nodes));
    }
    nodes[i] = file.id(take_until(line, ','), "a node number");
  }
  if (type.kind == Kind::line) take_until(line, ',');  // a beam may name a node that orients its section
  expect_no_more(line, file);
  const int corners = traits(type.kind).corners;
  for (int i = 0; i < corners; ++i) nodes[i] = nodes[type.position_of_corner(i)];
  builder.add_element(type.kind, id, std::span(nodes).first(corners), place);
  return id;
}

void read_range(std::string_view line, const LineReader& file, IdList& ids) {
  const Place place = line.data();
  const auto take_number = [&](std::optional<Id> if_blank) {
    const std::string_view field = take_until(line, ',');
    const auto number = field.empty() ? if_blank : parse_whole(field);
    if (!number) file.fail_on_field(field, "a whole number");
    return *number;
  };
  const Id first = take_number(std::nullopt);
  const Id last = take_number(first);
  const Id step = take_number(1);
  expect_no_more(line, file);
  if (last < first) file.fail(place, "this range runs backward. Give the lower number first.");
  ids.add_range(first, last, std::max<Id>(step, 1));
}

/// Adds a number, or the name of something that is looked up later.
void add_member(std::string_view field, const LineReader& file, Definition& definition) {
  if (const auto id = parse_whole(field)) return definition.ids.add(*id);
  if (field.starts_with('<')) file.fail_on_field(field, "a number or a name");
  if (!field.empty()) definition.references.push_back({field});
}

}  // namespace

void read_nodes(const Keyword& keyword, DataLines& data, Scope& scope) {
  const LineReader& file = data.file();
  const std::string system = in_capitals(keyword.value("SYSTEM"));
  const char shape = system.empty() ? 'R' : system.front();
  if (shape != 'R' && shape != 'C' && shape != 'S') file.fail_on_field(keyword.value("SYSTEM"), "R, C or S");
  Definition set{Origin::node_set, keyword.value("NSET"), true};
  data.follow_input(keyword);
  for (std::string_view line = data.next(); !line.empty(); line = data.next()) {
    const Place place = line.data();
    const Id id = file.id(take_until(line, ','), "a node number");
    Vec3 point = take_point(line, file);
    if (!line.empty()) {
      take_point(line, file);  // a shell's normal
      expect_no_more(line, file);
    }
    if (shape == 'C') point = from_cylindrical(point.x, point.y, point.z);
    if (shape == 'S') point = from_spherical(point.x, point.y, 90 - point.z);
    scope.builder.add_node(id, scope.node_frame ? scope.node_frame->to_global(point) : point, place);
    if (!set.name.empty()) set.ids.add(id);
  }
  if (!set.name.empty()) scope.definitions.push_back(std::move(set));
}

void read_elements(const Keyword& keyword, DataLines& data, Scope& scope) {
  const ElementType type = supported_type(keyword, data.file());
  const std::string_view set = keyword.value("ELSET");
  const std::string_view component = data.component();
  IdList ids;
  if (type.kind != Kind::point) {
    data.follow_input(keyword);
    for (std::string_view line = data.next(); !line.empty(); line = data.next()) {
      ids.add(read_element(line, type, data, scope.builder));
    }
    scope.is_plane.resize(scope.builder.element_ids().size(), type.is_plane);
  }
  if (!set.empty()) scope.definitions.push_back({.origin = Origin::element_set, .name = set, .ids = ids});
  if (!component.empty()) {
    scope.definitions.push_back({.origin = Origin::component, .name = component, .ids = ids});
  }
}

void read_set(const Keyword& keyword, DataLines& data, Scope& scope) {
  const bool of_nodes = keyword.name() == "NSET";
  Definition set{of_nodes ? Origin::node_set : Origin::element_set, keyword.required(keyword.name()),
                 of_nodes, keyword.has("INTERNAL"), keyword.value("INSTANCE")};
  if (of_nodes) set.nodes_of_set = keyword.value("ELSET");
  const bool generates = keyword.has("GENERATE");
  data.follow_input(keyword);
  for (std::string_view line = data.next(); !line.empty(); line = data.next()) {
    if (generates) read_range(line, data.file(), set.ids);
    while (!generates && !line.empty()) add_member(take_field(line), data.file(), set);
  }
  scope.definitions.push_back(std::move(set));
}

void read_surface(const Keyword& keyword, DataLines& data, Scope& scope) {
  const std::string type = in_capitals(keyword.value("TYPE"));
  Definition surface{Origin::surface, keyword.required("NAME"), type == "NODE", keyword.has("INTERNAL")};
  if (keyword.has("COMBINE"))
    surface.combine = keyword.value("COMBINE").empty() ? "UNION" : keyword.value("COMBINE");
  // Analytic surfaces and cuts are no part of the mesh. They stay empty, and so make no group.
  const bool is_listed = (type.empty() || type == "ELEMENT" || type == "NODE") && !keyword.has("CROP");
  for (std::string_view line = data.next(); is_listed && !line.empty(); line = data.next()) {
    if (!surface.combine.empty()) {
      while (!line.empty()) add_member(take_field(line), data.file(), surface);
    } else if (surface.of_nodes) {
      add_member(take_field(line), data.file(), surface);
    } else {
      surface.references.push_back({take_field(line), take_field(line)});
    }
  }
  scope.definitions.push_back(std::move(surface));
}

void read_system(const Keyword& keyword, DataLines& data, Scope& scope) {
  const LineReader& file = data.file();
  std::string_view line = data.next();
  const Vec3 origin = take_point(line, file);
  scope.node_frame = Frame{origin};
  if (line.find_first_not_of(", \t") == std::string_view::npos) return;
  const Vec3 x = take_point(line, file) - origin;
  std::string_view second = data.next();
  if (second.empty()) second = line;
  const Vec3 z = second.empty() ? Vec3{0, 0, 1} : cross(x, take_point(second, file) - origin);
  scope.node_frame = frame_along(origin, z, x);
  if (!scope.node_frame)
    file.fail(keyword.place(), "the points of this *SYSTEM do not span a plane. Correct them.");
}

void read_placement(DataLines& data, Scope& scope) {
  const LineReader& file = data.file();
  std::string_view line = data.next();
  if (line.empty()) return;
  const Frame moved{take_point(line, file)};
  expect_no_more(line, file);
  scope.placement = moved;
  line = data.next();
  if (line.empty()) return;
  const Place place = line.data();
  const Vec3 a = take_point(line, file);
  const Vec3 b = take_point(line, file);
  if (line.empty()) file.fail(place, "a rotation needs two points and an angle. Complete this line.");
  const double degrees = file.real(take_until(line, ','));
  expect_no_more(line, file);
  expect_no_more(data.next(), file);
  if (degrees == 0) return;
  if (a == b) file.fail(place, "the two points of this axis of rotation are the same. Correct them.");
  scope.placement = turned(moved, a, b, degrees);
}

}  // namespace wetout::abaqus
