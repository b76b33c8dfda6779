#include <fmt/format.h>

#include <algorithm>

#include "mesh/input_error.hpp"
#include "mesh/whole_file.hpp"
#include "src/case/case.hpp"
#include "src/case/library.hpp"
#include "src/case/overrides.hpp"
#include "src/case/read_mesh_source.hpp"
#include "src/case/read_sections.hpp"

namespace wetout {
namespace {

constexpr int case_format = 1;
constexpr int most_output_times = 200;
constexpr int widest_overlap = 16;

void read_sensors(Table& root, Case& result) {
  Names names;
  for (Table& table : root.list("sensor", {"name", "at", "layer"})) {
    Value at = table.need("at", "its place, such as \"120 40 6 mm\"");
    result.sensors.push_back({names.read(table, table.need("name", "it is reported by that").text()),
                              at.point(), read_layer(table), at.place()});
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

  Table output = root.section("output", {"times", "report"});
  if (const std::optional<Value> report = output.find("report")) result.report = report->flag();
  if (std::optional<Value> times = output.find("times")) {
    result.output_times = times->numbers(quantities::time, 1, most_output_times);
    std::ranges::sort(result.output_times);
  }
}

template <class Enum, std::size_t Size>
void read_choice(Table& table, const std::string& key, const std::array<const char*, Size>& names,
                 Enum& choice) {
  if (const std::optional<Value> value = table.find(key))
    choice = static_cast<Enum>(value->choice({names.begin(), names.end()}));
}

void read_solver(Table& root, Case& result) {
  Table table = root.section(
      "solver", {"preconditioner", "subdomains", "overlap", "coarse_space", "partitioner", "product"});
  SolverOptions& solver = result.solver;
  read_choice(table, "preconditioner", preconditioning_names, solver.preconditioner);
  read_choice(table, "partitioner", partitioner_names, result.cutting.partitioner);
  read_choice(table, "product", std::array{"wetout", "cusparse"}, solver.product);
  if (const std::optional<Value> value = table.find("product")) result.product_place = value->place();
  if (const std::optional<Value> value = table.find("preconditioner")) result.cutting.place = value->place();

  const char* method = preconditioning_names[static_cast<std::size_t>(solver.preconditioner)];
  const auto refuse = [&](const char* key, const char* methods) {
    table.forbid(key,
                 fmt::format(R"(It is for solver.preconditioner = {}, and this is "{}".)", methods, method));
  };
  if (solver.preconditioner != Preconditioning::two_level_schwarz)
    refuse("coarse_space", R"("two-level-schwarz")");
  for (const char* key : {"subdomains", "overlap"}) {
    if (!solver.uses_subdomains()) refuse(key, R"("schwarz" or "two-level-schwarz")");
  }
  read_choice(table, "coarse_space", coarse_function_names, solver.coarse_functions);
  if (const std::optional<Value> value = table.find("overlap"))
    solver.overlap = static_cast<int>(value->whole_number(0, widest_overlap));
  if (const std::optional<Value> value = table.find("subdomains")) {
    result.cutting.subdomains = static_cast<int>(value->whole_number(1, Cutting::most_subdomains));
    result.cutting.place = value->place();
  }
}

std::string print_table(const toml::table& table, const std::string& path, bool in_list) {
  if (table.empty()) return "";
  std::string text = in_list ? fmt::format("\n[[{}]]\n", path) : fmt::format("\n[{}]\n", path);
  std::string lists;
  for (const auto& [key, value] : table) {
    if (!value.is_array_of_tables()) {
      text += fmt::format("{} = {}\n", key.str(), to_toml(value));
      continue;
    }
    for (const toml::node& item : *value.as_array())
      lists += print_table(*item.as_table(), fmt::format("{}.{}", path, key.str()), true);
  }
  return text + lists;
}

/// toml++ would sort the sections by name, and print 0.1 with 17 digits.
std::string print_case(const toml::table& document, const std::vector<std::string>& sections) {
  std::string text =
      fmt::format("# The case as wetout understood it, in SI units.\nformat = {}\n", case_format);
  for (const std::string& key : sections) {
    if (const toml::table* table = document[key].as_table()) text += print_table(*table, key, false);
    if (const toml::array* list = document[key].as_array()) {
      for (const toml::node& item : *list) text += print_table(*item.as_table(), key, true);
    }
  }
  return text;
}

}  // namespace

std::string read_text_file(const std::filesystem::path& path) {
  return read_whole_file(path, largest_toml, "a case file or a library");
}

std::string read_text_on_root(const Communicator& comm, const std::filesystem::path& path) {
  std::string text;
  comm.fail_together([&] { text = comm.is_root() ? read_text_file(path) : ""; });
  comm.broadcast(text);
  return text;
}

Case parse_case(std::string_view text, const std::filesystem::path& path,
                const std::vector<std::string>& overrides, const TextReader& read_text,
                const std::optional<GivenMesh>& mesh) {
  toml::table document = parse_toml(text, path.string());
  if (mesh) make_way_for(*mesh, document);
  // An override may choose an entry of the library, or change a value that comes from there.
  for (const std::string& assignment : overrides) {
    if (chooses_from_library(assignment)) apply_override(document, assignment);
  }
  take_from_library(document, path.parent_path(), read_text);
  for (const std::string& assignment : overrides) {
    if (!chooses_from_library(assignment)) apply_override(document, assignment);
  }
  if (document.contains("format") && whole_value(*document.get("format")) != case_format) {
    Value(document, "format").fail(fmt::format("This wetout reads format {}.", case_format));
  }
  const std::vector<std::string> sections{"format",  "library", "mesh",   "resin", "mold",
                                          "preform", "runner",  "gate",   "vent",  "sensor",
                                          "run",     "output",  "solver", "vary",  "scatter"};
  Table root(document, "a case", path.string() + ":1", sections);

  Case result;
  result.mesh = read_mesh_source(root, path.parent_path(), mesh);
  read_sensors(root, result);
  read_process(root, result);
  read_preforms(root, path.parent_path(), result);
  read_runners(root, result);
  if (result.preforms.empty() && result.runners.empty())
    root.fail("the case has no preform. Add a [[preform]] with \"permeability\" and \"porosity\".");
  read_options(root, result);
  read_solver(root, result);
  read_variation(root, document, result);
  result.understood = print_case(document, sections);
  return result;
}

Case load_case(const Communicator& comm, const std::filesystem::path& path,
               const std::vector<std::string>& overrides) {
  const auto read = [&](const std::filesystem::path& file) { return read_text_on_root(comm, file); };
  return parse_case(read(path), path, overrides, read);
}

}  // namespace wetout
