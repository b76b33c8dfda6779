#pragma once
#include <string_view>
#include <vector>

#include "mesh/formats/frame.hpp"
#include "mesh/formats/id_list.hpp"
#include "mesh/formats/mesh_builder.hpp"

namespace wetout::abaqus {

/// A data line's mention of a set, a surface, or "instance.number". The texts lie in the mapped file.
struct Reference {
  std::string_view name;
  std::string_view face{};  ///< on a line of a surface
};

/// What one keyword adds to a set or a surface.
struct Definition {
  Origin origin;
  std::string_view name;
  bool of_nodes = false;
  bool internal = false;
  std::string_view instance{};
  std::string_view nodes_of_set{};  ///< ELSET= on *NSET
  std::string_view combine{};       ///< COMBINE= on *SURFACE
  IdList ids{};
  std::vector<Reference> references{};
};

/// A part, an instance, or what stands outside them all. Each has its own numbers and names.
struct Scope {
  std::string_view instance;  ///< empty for the outermost
  MeshBuilder builder;
  std::vector<bool> is_plane{};  ///< for each element
  std::vector<Definition> definitions{};
  const Scope* part = nullptr;        ///< of an instance. Its mesh and sets come before the instance's own.
  std::optional<Frame> node_frame{};  ///< from *SYSTEM
  std::optional<Frame> placement{};   ///< of an instance

  template <class Visit>
  void for_each_definition(Visit visit) const {
    if (part != nullptr) std::ranges::for_each(part->definitions, visit);
    std::ranges::for_each(definitions, visit);
  }

  // Once the scopes are joined in one mesh:
  IdIndex nodes{}, elements{};
  Index first_node = 0, first_element = 0;
};

}  // namespace wetout::abaqus
