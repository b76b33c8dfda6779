#include "src/case/groups.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <tuple>

#include "mesh/formats/text.hpp"
#include "mesh/input_error.hpp"
#include "src/case/spelling.hpp"

namespace wetout {
namespace {

/// The groups that one set of the file was split into, by dimension.
using Pieces = std::vector<const Group*>;

/// What may stand before the group's name, in the order in which we suggest it.
std::vector<std::string> prefixes_of(const Group& group) {
  constexpr std::array dimensions{"point:", "line:", "surface:", "volume:"};
  constexpr std::array origins{"", "property:", "component:", "nodes:", "elements:", "sides:"};
  const std::string dimension = dimensions[group.dimension];
  const std::string origin = origins[static_cast<std::size_t>(group.origin)];
  if (group.origin == Origin::node_set || group.origin == Origin::element_set) {
    return {"", "set:", origin, dimension, dimension + "set:", dimension + origin};
  }
  return {"", origin, dimension, dimension + origin};
}

/// A group's full name, its name within its part, and its number, in order of precedence. Any may be empty.
std::array<std::string, 3> names_of(const Group& group) {
  const bool has_number = group.number != 0 || group.name.empty();
  return {group.origin == Origin::physical ? group.label() : group.name, group.name_in_part,
          has_number ? std::to_string(group.number) : ""};
}

bool answers_to(const Group& group, std::string_view own, std::string_view asked) {
  if (own.empty() || asked.size() < own.size()) return false;
  const std::size_t start = asked.size() - own.size();
  const auto same = [&](unsigned char a, unsigned char b) {
    return group.ignores_case ? std::tolower(a) == std::tolower(b) : a == b;
  };
  return std::ranges::equal(own, asked.substr(start), same) &&
         std::ranges::contains(prefixes_of(group), asked.substr(0, start));
}

std::vector<const Group*> all_groups(const Mesh& mesh) {
  std::vector<const Group*> all;
  for (const Group& group : mesh.groups) all.push_back(&group);
  return all;
}

std::vector<const Group*> groups_called(const std::vector<const Group*>& candidates,
                                        const std::string& name) {
  std::array<std::vector<const Group*>, 3> by_precedence;
  for (const Group* group : candidates) {
    const auto own = names_of(*group);
    for (std::size_t k = 0; k < own.size(); ++k) {
      if (answers_to(*group, own[k], name)) by_precedence[k].push_back(group);
    }
  }
  for (const auto& found : by_precedence) {
    if (!found.empty()) return found;
  }
  return {};
}

std::vector<Pieces> gather_pieces(const std::vector<const Group*>& groups) {
  std::vector<Pieces> sets;
  std::map<std::tuple<Origin, std::string_view, int>, std::size_t> positions;
  for (const Group* group : groups) {
    const auto [known, is_new] =
        positions.try_emplace({group->origin, group->name, group->number}, sets.size());
    // Gmsh numbers each dimension's groups apart, so its namesakes are strangers.
    (is_new || group->origin == Origin::physical ? sets.emplace_back() : sets[known->second])
        .push_back(group);
  }
  return sets;
}

std::vector<Index> elements_of(const Pieces& set) {
  std::vector<Index> elements;
  for (const Group* group : set) elements.append_range(group->elements);
  if (!std::ranges::is_sorted(elements)) std::ranges::sort(elements);
  elements.erase(std::unique(elements.begin(), elements.end()), elements.end());
  return elements;
}

/// Only corners count, since a node set also lists the midside nodes that its elements have lost.
bool cover_same_nodes(const Mesh& mesh, const std::vector<Pieces>& sets) {
  const std::vector<std::uint8_t> first = mesh.nodes_used_by(elements_of(sets.front()));
  for (const Pieces& set : std::span(sets).subspan(1)) {
    const std::vector<std::uint8_t> used = mesh.nodes_used_by(elements_of(set));
    if (used == first) continue;
    const auto differs = [&](Index node) { return used[node] != first[node]; };
    for (Index e = 0; e < mesh.elements.size(); ++e) {
      if (mesh.elements.dimension(e) > 0 && std::ranges::any_of(mesh.elements.nodes(e), differs))
        return false;
    }
  }
  return true;
}

/// The sets that `name` may mean: just one, unless it is unknown or ambiguous.
std::vector<Pieces> meanings(const Mesh& mesh, const std::vector<const Group*>& candidates,
                             const std::string& name, int lowest = 0, int highest = 3) {
  std::vector<const Group*> found = groups_called(candidates, name);
  const auto outside = [&](const Group* group) {
    return group->dimension < lowest || group->dimension > highest;
  };
  if (!std::ranges::all_of(found, outside)) std::erase_if(found, outside);
  std::vector<Pieces> sets = gather_pieces(found);
  if (sets.size() < 2 || !cover_same_nodes(mesh, sets)) return sets;
  return {std::ranges::max(sets, {}, [](const Pieces& set) {
    return std::pair(std::ranges::max(set, {}, &Group::dimension)->dimension, elements_of(set).size());
  })};
}

template <class MeaningsOf>
std::string shortest_name(const Pieces& set, const MeaningsOf& meanings_of) {
  const auto alike = [](const Group* a, const Group* b) {
    return std::tie(a->origin, a->name, a->number, a->dimension) ==
           std::tie(b->origin, b->name, b->number, b->dimension);
  };
  const auto [full, in_part, number] = names_of(*set.front());
  for (const std::string& own : {in_part, full, number}) {
    if (own.empty()) continue;
    for (const std::string& prefix : prefixes_of(*set.front())) {
      const std::vector<Pieces>& meant = meanings_of(prefix + own);
      if (meant.size() == 1 && std::ranges::equal(meant.front(), set, alike)) return prefix + own;
    }
  }
  return set.front()->label();
}

std::string known_groups(const Mesh& mesh, const std::string& name) {
  if (mesh.groups.empty()) {
    return "It has no groups. Export it with sets or physical groups; in Gmsh's format 2.2, also switch "
           "\"Save all elements\" off.";
  }
  std::vector<std::string> labels;
  std::set<std::string> seen;
  for (const Group& group : mesh.groups) {
    if (seen.insert(group.label()).second) labels.push_back(group.label());
  }
  return "Its groups are: " + list_of(labels) + "." + did_you_mean(name, labels);
}

}  // namespace

std::vector<Index> find_elements(const Mesh& mesh, const std::string& mesh_name, const std::string& name,
                                 const std::string& user, const std::string& place, int lowest_dimension,
                                 int highest_dimension) {
  const auto meanings_of = [&, all = all_groups(mesh)](const std::string& asked) {
    return meanings(mesh, all, asked, lowest_dimension, highest_dimension);
  };
  const std::vector<Pieces> sets = meanings_of(name);
  if (sets.size() == 1) return elements_of(sets.front());
  if (sets.empty()) {
    throw InputError(place, fmt::format("{} is on \"{}\", which {} does not have.\n  {}", user, name,
                                        mesh_name, known_groups(mesh, name)));
  }
  std::vector<std::string> choices(sets.size());
  for (std::size_t k = 0; k < std::min(sets.size(), most_listed_choices); ++k)
    choices[k] = '"' + shortest_name(sets[k], meanings_of) + '"';
  throw InputError(place, fmt::format("{} is on \"{}\", and {} has {} groups called that.\n  Say which: {}.",
                                      user, name, mesh_name, sets.size(), list_of(choices)));
}

std::string name_in_case(const Mesh& mesh, const Group& group) {
  return shortest_name({&group},
                       [&](const std::string& name) { return meanings(mesh, all_groups(mesh), name); });
}

std::vector<std::string> names_in_case(const Mesh& mesh) {
  // Whatever a group answers to ends, after its last colon, as one of its own names does.
  const auto ending = [](std::string_view name) { return in_capitals(name.substr(name.rfind(':') + 1)); };
  std::map<std::string, std::vector<const Group*>> by_ending;
  for (const Group& group : mesh.groups) {
    for (const std::string& own : names_of(group)) {
      if (own.empty()) continue;
      std::vector<const Group*>& alike = by_ending[ending(own)];
      if (alike.empty() || alike.back() != &group) alike.push_back(&group);
    }
  }
  std::map<std::string, std::vector<Pieces>> known;
  const auto meanings_of = [&](const std::string& name) -> const std::vector<Pieces>& {
    const auto [entry, is_new] = known.try_emplace(name);
    if (is_new) entry->second = meanings(mesh, by_ending[ending(name)], name);
    return entry->second;
  };
  std::vector<std::string> names;
  for (const Group& group : mesh.groups) names.push_back(shortest_name({&group}, meanings_of));
  return names;
}

}  // namespace wetout
