#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "mesh/input_error.hpp"
#include "src/case/case.hpp"
#include "src/case/overrides.hpp"
#include "src/case/read_mesh_source.hpp"
#include "src/case/table.hpp"

namespace wetout {
namespace {

constexpr int case_format = 1;
constexpr int most_output_times = 200;
/// Less than this is a pressure in bar or psi whose unit was forgotten.
constexpr double least_driving_pressure = 50;

/// Reads pressures, and remembers whether any was given from the ambient one.
struct Pressures {
  double ambient = 101325;
  bool uses_gauge = false;
  Unit last_unit{};

  double read(Value& value) {
    const double pressure = value.pressure(ambient, last_unit);
    uses_gauge = uses_gauge || last_unit.gauge;
    return pressure;
  }
};

/// Gives the entries of one list distinct names.
class Names {
 public:
  std::string read(Table& table, const std::string& fallback) {
    const std::optional<Value> given = table.find("name");
    std::string name = given ? given->text() : fallback;
    for (int n = 2; !taken_.insert(name).second; ++n) {
      if (given) given->fail("An earlier entry has that name.");
      name = fmt::format("{} {}", fallback, n);
    }
    return name;
  }

 private:
  std::set<std::string> taken_;
};

CasePreform read_preform(Table& table) {
  CasePreform preform;
  preform.place = preform.on.place = table.place();
  if (const std::optional<Value> on = table.find("on")) preform.on = {on->names(), on->place()};

  Fabric& fabric = preform.fabric;
  const std::vector<double> k = table.need("permeability", "one value in m^2, or a list of K1, K2 and K3")
                                    .numbers(quantities::permeability, 1, 3);
  preform.permeabilities = count(k);
  fabric.permeability = {k[0], k[std::min(1, count(k) - 1)], k.back()};
  fabric.porosity =
      table.need("porosity", "the share of the volume that resin fills").number(quantities::porosity);
  if (std::optional<Value> thickness = table.find("thickness")) {
    fabric.thickness = thickness->number(quantities::thickness);
    preform.thickness_place = thickness->place();
  }
  if (std::optional<Value> normal = table.find("normal")) {
    const Vec3 vector = normal->direction();
    if (fabric.permeability[2] != fabric.permeability[1]) fabric.normal = vector;
    preform.normal_place = normal->place();
  }
  const bool anisotropic = fabric.permeability[0] != fabric.permeability[1];
  if (anisotropic || table.find("direction")) {
    Value direction =
        table.need("direction", "K1 and K2 differ, so say which way K1 lies, such as [1, 0, 0]");
    const Vec3 vector = projected(direction.direction(), fabric.normal);
    if (anisotropic && norm(vector) < 1e-3)
      direction.fail("It lies along the normal, and K1 lies across that.");
    if (anisotropic) fabric.direction = normalized(vector);
    preform.direction_place = direction.place();
  }
  return preform;
}

/// A gate or vent, with the value of its pressure to blame later.
struct PortEntry {
  CasePort port;
  Value pressure;
  Unit unit;
};

std::vector<PortEntry> read_ports(Table& root, const std::string& kind, Pressures& pressures) {
  std::vector<PortEntry> entries;
  Names names;
  for (Table& table : root.list(kind, {"name", "on", "pressure"})) {
    const Value on = table.need("on", "the group of the mesh that it lies on");
    Value pressure = table.need("pressure", fmt::format("such as {}", quantities::pressure.example));
    const Port port{names.read(table, on.names().front()), pressures.read(pressure)};
    entries.push_back({{port, {on.names(), on.place()}}, pressure, pressures.last_unit});
  }
  return entries;
}

double read_air_pressure(Table& mold, const std::vector<PortEntry>& vents, Pressures& pressures) {
  if (vents.empty()) {
    Value value = mold.need("air_pressure", "the case has no [[vent]], so add one, or give \"vacuum\" here");
    if (pressures.read(value) == 0) return 0;
    value.fail(
        "With no vent the air is compressed, which wetout does not model. Add a [[vent]], or give "
        "\"vacuum\".");
  }
  const double air = vents.front().port.port.pressure;
  const auto differs = [air](double other) { return std::abs(other - air) > 1e-9 * air; };
  for (const PortEntry& vent : vents) {
    if (differs(vent.port.port.pressure)) {
      vent.pressure.fail(fmt::format(
          "The first vent is at {:g} Pa, and wetout does not model vents at different pressures.", air));
    }
  }
  if (std::optional<Value> value = mold.find("air_pressure"); value && differs(pressures.read(*value))) {
    value->fail(fmt::format("The air has the vents' pressure, {:g} Pa. Remove it.", air));
  }
  return air;
}

void read_process(Table& root, Case& result) {
  Table mold = root.section("mold", {"air_pressure", "ambient"});
  Pressures pressures;
  if (std::optional<Value> ambient = mold.find("ambient")) {
    pressures.ambient = pressures.read(*ambient);
    if (pressures.uses_gauge)
      ambient->fail("It is what gauge pressures start from, so give it as an absolute one.");
  }
  const std::vector<PortEntry> gates = read_ports(root, "gate", pressures);
  if (gates.empty()) root.fail("the case has no gate. Add a [[gate]] with \"on\" and \"pressure\".");
  const std::vector<PortEntry> vents = read_ports(root, "vent", pressures);
  result.air_pressure = read_air_pressure(mold, vents, pressures);

  for (const auto& [gate, value, unit] : gates) {
    if (pressures.uses_gauge && (unit.name == "bar" || unit.name == "psi")) {
      value.fail(
          fmt::format("The case also uses ambient or gauge pressures, so say which this is: {0}g for gauge, "
                      "{0}a for absolute.",
                      unit.name));
    }
    if (gate.port.pressure < result.air_pressure + least_driving_pressure) {
      value.fail(fmt::format(
          "That is {:g} Pa and {} is at {:g} Pa, so gate \"{}\" would drive no resin in.\n  Pressures "
          "are absolute, and a plain number is in Pa; for a gauge's reading write \"2 barg\".",
          gate.port.pressure, vents.empty() ? "the air" : "the vent", result.air_pressure, gate.port.name));
    }
    result.gates.push_back(gate);
  }
  for (const PortEntry& vent : vents) result.vents.push_back(vent.port);
}

void read_sensors(Table& root, Case& result) {
  Names names;
  for (Table& table : root.list("sensor", {"name", "at"})) {
    Value at = table.need("at", "its place, such as \"120 40 6 mm\"");
    result.sensors.push_back(
        {names.read(table, table.need("name", "it is reported by that").text()), at.point(), at.place()});
  }
}

void read_options(Table& root, Case& result) {
  Table run = root.section("run", {"end_time", "dry_spot_tolerance", "steps"});
  if (std::optional<Value> end = run.find("end_time")) {
    result.run.end_time = end->number(quantities::time);
    if (result.run.end_time == 0) end->fail("It must be after the start.");
  }
  if (auto tolerance = run.find("dry_spot_tolerance"))
    result.run.dry_spot_tolerance = tolerance->number(quantities::fraction);
  if (auto steps = run.find("steps")) result.run.steps = static_cast<int>(steps->whole_number(10, 100'000));

  if (std::optional<Value> times = root.section("output", {"times"}).find("times")) {
    result.output_times = times->numbers(quantities::time, 1, most_output_times);
    std::ranges::sort(result.output_times);
  }

  Table solver = root.section("solver", {"preconditioner", "product"});
  if (const std::optional<Value> value = solver.find("preconditioner")) {
    result.solver.preconditioner = static_cast<Preconditioning>(value->choice({"multigrid", "jacobi"}));
  }
  if (const std::optional<Value> value = solver.find("product")) {
    result.solver.product = static_cast<Product>(value->choice({"wetout", "cusparse"}));
    result.product_place = value->place();
  }
}

toml::table parse_toml(std::string_view text, const std::string& name) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw InputError(name + ":1", "the file is saved as UTF-16. Save it as UTF-8.");
  }
  if (text.starts_with("$MeshFormat")) {
    throw InputError(name + ":1", "this is a mesh. Give a case file, which names the mesh under [mesh].");
  }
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

/// toml++ would sort the sections by name, and print 0.1 with 17 digits.
std::string print_case(const toml::table& document, const std::vector<std::string>& sections) {
  std::string text =
      fmt::format("# The case as wetout understood it, in SI units.\nformat = {}\n", case_format);
  const auto print_table = [&](const toml::table& table, const std::string& header) {
    if (!table.empty()) text += "\n" + header + "\n";
    for (const auto& [key, value] : table) text += fmt::format("{} = {}\n", key.str(), to_toml(value));
  };
  for (const std::string& key : sections) {
    if (const toml::table* table = document[key].as_table()) print_table(*table, "[" + key + "]");
    if (const toml::array* list = document[key].as_array()) {
      for (const toml::node& item : *list) print_table(*item.as_table(), "[[" + key + "]]");
    }
  }
  return text;
}

}  // namespace

Case parse_case(std::string_view text, const std::filesystem::path& path,
                const std::vector<std::string>& overrides) {
  toml::table document = parse_toml(text, path.string());
  for (const std::string& assignment : overrides) apply_override(document, assignment);
  if (document.contains("format") && document["format"].value_or(0) != case_format) {
    Value(document, "format").fail(fmt::format("This wetout reads format {}.", case_format));
  }
  const std::vector<std::string> sections{"format", "mesh",   "resin", "mold",   "preform", "gate",
                                          "vent",   "sensor", "run",   "output", "solver"};
  Table root(document, "a case", path.string() + ":1", sections);

  Case result;
  result.mesh = read_mesh_source(root, path.parent_path());
  result.viscosity = root.section("resin", {"viscosity"})
                         .need("viscosity", "such as \"100 cP\"")
                         .number(quantities::viscosity);
  Names names;
  for (Table& table :
       root.list("preform", {"name", "on", "permeability", "direction", "normal", "porosity", "thickness"})) {
    names.read(table, "");
    result.preforms.push_back(read_preform(table));
  }
  if (result.preforms.empty())
    root.fail("the case has no preform. Add a [[preform]] with \"permeability\" and \"porosity\".");
  read_process(root, result);
  read_sensors(root, result);
  read_options(root, result);
  result.understood = print_case(document, sections);
  return result;
}

}  // namespace wetout
