#include "mesh/formats/nastran/groups.hpp"

#include <fmt/format.h>

#include "mesh/formats/group_maker.hpp"
#include "mesh/formats/member_count.hpp"

namespace wetout::nastran {
namespace {

Group titled(Origin origin, int number, const std::string& name) {
  return {.name = name, .number = number, .elements = {}, .origin = origin};
}

template <class Value>
Value value_or_default(const std::map<int, Value>& values, int key) {
  const auto found = values.find(key);
  return found == values.end() ? Value{} : found->second;
}

class GroupFinder {
 public:
  GroupFinder(Mesh& mesh, const Grouping& grouping, const IdIndex& nodes, const IdIndex& elements)
      : grouping_(grouping), nodes_(nodes), elements_(elements), links_(grouping.link_ids), groups_(mesh) {
    for (Index e = 0; e < elements.size(); ++e) {
      int property = grouping.element_properties[e];
      if (property == Grouping::own_number) {
        property = static_cast<int>(mesh.elements.ids[e]);
        if (!grouping.defined_properties.contains(property)) continue;
      }
      if (property != 0) by_property_[property].push_back(e);
    }
    for (const auto& property : by_property_) property_numbers_.push_back(property.first);
    properties_ = IdIndex(property_numbers_);
  }

  void check_members(const Sources& sources) {
    MemberCount listed(sources, std::int64_t{nodes_.size()} + elements_.size());
    for (const auto& component : grouping_.comments.components)
      listed.add(component.second.moved.most_in(elements_), component.second.place);
    for (const Set& set : grouping_.sets) {
      const Members members = members_of(set);
      if (members == Members::nodes || members == Members::unstated)
        listed.add(set.ids.most_in(nodes_), set.place);
      if (members == Members::elements || members == Members::unstated)
        listed.add(set.ids.most_in(elements_), set.place);
      if (members == Members::properties) listed.add(set.ids.most_in(properties_), set.place);
    }
    for (const Set& set : grouping_.sets) {
      if (members_of(set) != Members::properties) continue;
      for (const Index k : set.ids.positions_in(properties_)) listed.add(count(elements_with(k)), set.place);
    }
  }

  void add_properties() {
    for (const auto& [number, members] : by_property_) {
      groups_.add_elements(
          titled(Origin::property, number, value_or_default(grouping_.comments.property_names, number)),
          members);
    }
  }

  /// HyperMesh lists only those elements whose property does not already tell their component.
  void add_components() {
    const auto& components = grouping_.comments.components;
    std::map<int, std::vector<Index>> members;
    std::map<int, int> component_of_property;
    std::vector<bool> moved(elements_.size());
    for (const auto& [number, component] : components) {
      members[number] = component.moved.positions_in(elements_);
      for (const Index e : members[number]) moved[e] = true;
      if (component.property != 0) component_of_property.try_emplace(component.property, number);
    }
    for (const auto& [number, component] : components) {
      if (component.property == 0) component_of_property.try_emplace(number, number);
    }
    for (const auto& [property, number] : component_of_property) {
      std::ranges::copy_if(by_property_[property], std::back_inserter(members[number]),
                           [&](Index e) { return !moved[e]; });
    }
    for (const auto& [number, component] : components) {
      groups_.add_elements(titled(Origin::component, number, component.name), std::move(members[number]));
    }
  }

  void add_sets() {
    std::map<int, int> definitions;
    std::map<int, int> seen;
    for (const Set& set : grouping_.sets) ++definitions[set.number];
    for (const Set& set : grouping_.sets) {
      std::string name = value_or_default(grouping_.comments.set_titles, set.number).name;
      // Subcases and the bulk data may each use a number for a set of their own.
      if (definitions[set.number] > 1) {
        name = fmt::format("{} #{}", name.empty() ? fmt::format("set {}", set.number) : name,
                           ++seen[set.number]);
      }
      add_set(set, name, members_of(set));
    }
  }

 private:
  [[nodiscard]] Members members_of(const Set& set) const {
    if (set.members != Members::unstated) return set.members;
    return value_or_default(grouping_.comments.set_titles, set.number).members;
  }

  /// @param property  its position among the properties
  const std::vector<Index>& elements_with(Index property) {
    return by_property_[static_cast<int>(property_numbers_[property])];
  }

  void add_set(const Set& set, const std::string& name, Members members) {
    std::vector<Index> nodes;
    std::vector<Index> elements;
    if (members == Members::nodes || members == Members::unstated) nodes = set.ids.positions_in(nodes_);
    if (members == Members::elements || members == Members::unstated)
      elements = set.ids.positions_in(elements_);
    if (members == Members::properties) elements = elements_with_properties(set.ids);
    if (!nodes.empty() && !elements.empty()) {
      const bool fits_nodes = set.ids.all_listed([&](Id id) { return nodes_.find(id) >= 0; });
      const bool fits_elements =
          set.ids.all_listed([&](Id id) { return elements_.find(id) >= 0 || links_.find(id) >= 0; });
      if (fits_nodes != fits_elements) (fits_nodes ? elements : nodes).clear();
    }
    groups_.add_nodes(titled(Origin::node_set, set.number, name), std::move(nodes));
    groups_.add_elements(titled(Origin::element_set, set.number, name), std::move(elements));
  }

  std::vector<Index> elements_with_properties(const IdList& properties) {
    std::vector<Index> elements;
    for (const Index k : properties.positions_in(properties_))
      std::ranges::copy(elements_with(k), std::back_inserter(elements));
    return elements;
  }

  const Grouping& grouping_;
  const IdIndex& nodes_;
  const IdIndex& elements_;
  IdIndex links_;
  GroupMaker groups_;
  std::map<int, std::vector<Index>> by_property_;
  std::vector<Id> property_numbers_;
  IdIndex properties_;
};

}  // namespace

void add_groups(Mesh& mesh, const Grouping& grouping, const IdIndex& nodes, const IdIndex& elements,
                const Sources& sources) {
  GroupFinder finder(mesh, grouping, nodes, elements);
  finder.check_members(sources);
  finder.add_properties();
  finder.add_components();
  finder.add_sets();
}

}  // namespace wetout::nastran
