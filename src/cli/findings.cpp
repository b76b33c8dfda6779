#include "src/cli/findings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mesh/element_geometry.hpp"
#include "mesh/own_elements.hpp"
#include "postprocess/json.hpp"
#include "src/case/groups.hpp"
#include "src/case/mesh_scale.hpp"
#include "src/cli/user_text.hpp"

namespace wetout {
namespace {

std::string_view unit_name(const Findings& findings) { return findings.unit ? findings.unit->name : ""; }

/// A case is in UTF-8, so it can reach a name in another encoding only by its number.
std::string typable_name(const std::string& name, const Group& group) {
  return is_utf8(name) || group.number == 0 ? name : std::to_string(group.number);
}

std::string measure_text(std::string_view title, double measure, std::string_view unit, int power) {
  if (measure == 0) return "";
  return fmt::format("  {:10}{:.6g}{}\n", title, measure,
                     unit.empty() ? "" : fmt::format(" {}{}", unit, power));
}

std::string size_text(const Findings& findings) {
  if (findings.unit) return fmt::format("  Size      {}\n", size_in_words(findings.box, *findings.unit));
  std::string text = "  Size      depends on the unit, which the file does not say:\n";
  for (const char* name : {"m", "mm", "in"}) {
    text += fmt::format("    {:12}{}\n", fmt::format("unit = \"{}\"", name),
                        " gives " + size_in_words(findings.box, find_unit(name, quantities::length)));
  }
  return text;
}

}  // namespace

Findings examine(const Mesh& mesh, std::string mesh_name, std::optional<Unit> unit) {
  Findings findings;
  findings.mesh_name = std::move(mesh_name);
  findings.unit = unit;
  const std::vector<Index> elements = own_elements(mesh);
  findings.nodes = static_cast<Index>(std::ranges::count(mesh.nodes_used_by(elements), 1));
  findings.box = mesh.bounds();
  for (const Index e : elements) {
    ++findings.elements[static_cast<std::size_t>(mesh.elements.kinds[e])];
    const int dimension = mesh.elements.dimension(e);
    if (dimension > 1)
      (dimension == 2 ? findings.area : findings.volume) += ElementGeometry(mesh, e).measure();
  }
  const std::vector<std::string> names = names_in_case(mesh);
  for (const Group& group : mesh.groups)
    findings.groups.push_back(
        {typable_name(names[&group - mesh.groups.data()], group), group.dimension, count(group.elements)});
  findings.problems = find_problems(mesh, unit_name(findings));
  return findings;
}

std::string groups_text(const Findings& findings, std::string_view margin) {
  constexpr std::array members{"node", "line", "face", "solid"};
  std::size_t width = 0;
  for (const GroupFinding& group : findings.groups) width = std::max(width, group.name.size() + 2);
  std::string text;
  for (const GroupFinding& group : findings.groups) {
    text += fmt::format("{}{:{}}  {}D  {} {}{}\n", margin, in_quotes(group.name),
                        std::min<std::size_t>(width, 40), group.dimension, group.size,
                        members[group.dimension], group.size == 1 ? "" : "s");
  }
  return text;
}

std::string contents_text(const Findings& findings) {
  std::vector<std::string> counts;
  for (std::size_t kind = 0; kind < kind_traits.size(); ++kind) {
    if (findings.elements[kind] > 0)
      counts.push_back(fmt::format("{} {}", findings.elements[kind], kind_traits[kind].name));
  }
  const std::string_view unit = unit_name(findings);
  return fmt::format("{}\n  Nodes     {}\n  Elements  {}\n  Box       {} to {}\n{}{}{}  Groups    {}\n{}",
                     findings.mesh_name, findings.nodes, fmt::join(counts, ", "),
                     point_in_words(findings.box.low, ""), point_in_words(findings.box.high, unit),
                     measure_text("Area", findings.area, unit, 2),
                     measure_text("Volume", findings.volume, unit, 3), size_text(findings),
                     findings.groups.size(), groups_text(findings, "    "));
}

std::string problems_text(const Findings& findings) {
  if (findings.problems.empty()) return "No problems found.\n";
  std::string text = "Problems:\n";
  for (const Problem& problem : findings.problems)
    text += fmt::format("  At {}: {}\n", point_in_words(problem.at, unit_name(findings)), problem.message);
  return text;
}

Json findings_json(const Findings& findings) {
  Json elements = Json::object();
  for (auto kind = static_cast<std::size_t>(Kind::line); kind < kind_traits.size(); ++kind)
    elements[std::string(kind_traits[kind].name)] = findings.elements[kind];
  Json groups = Json::array();
  for (const GroupFinding& group : findings.groups)
    groups.push_back({{"name", group.name}, {"dimension", group.dimension}, {"size", group.size}});
  Json problems = Json::array();
  for (const Problem& problem : findings.problems)
    problems.push_back({{"kind", problem.kind}, {"message", problem.message}, {"at", problem.at}});
  return {{"nodes", findings.nodes}, {"elements", elements},
          {"groups", groups},        {"bbox", {findings.box.low, findings.box.high}},
          {"area", findings.area},   {"volume", findings.volume},
          {"problems", problems}};
}

}  // namespace wetout
