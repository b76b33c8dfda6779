#pragma once
#include <set>

#include "mesh/formats/nastran/sets.hpp"
#include "mesh/mesh.hpp"

namespace wetout::nastran {

/// All that a deck says of which things belong together.
struct Grouping {
  /// Stands for a blank PID field, which means the property with the element's own number.
  static constexpr int own_number = -1;

  std::vector<int> element_properties;  ///< 0 for none
  std::set<int> defined_properties;
  std::vector<Id> link_ids;
  std::vector<Set> sets;
  Comments comments;
};

/// Adds the properties, components and sets to the mesh.
void add_groups(Mesh& mesh, const Grouping& grouping, const IdIndex& nodes, const IdIndex& elements,
                const Sources& sources);

}  // namespace wetout::nastran
