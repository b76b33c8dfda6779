#pragma once
#include <span>
#include <unordered_map>
#include <vector>

#include "mesh/formats/id_index.hpp"
#include "mesh/formats/sources.hpp"
#include "mesh/mesh.hpp"

namespace wetout {

/// Collects what a reader finds, turns the file's node numbers into positions, and refuses what no
/// solver could use, at the place in the file where it stands. Nodes and elements come in any order.
class MeshBuilder {
 public:
  explicit MeshBuilder(const Sources& sources) : sources_(&sources) {}

  /// Throws InputError if that many in all are past a limit.
  void check_size(std::int64_t nodes, std::int64_t elements, Place place) const {
    if (nodes > limits::nodes) fail_on_size(nodes, limits::nodes, "nodes", place);
    if (elements > limits::elements) fail_on_size(elements, limits::elements, "elements", place);
  }
  [[nodiscard]] std::int64_t node_count() const { return std::ssize(mesh_.points); }
  [[nodiscard]] std::int64_t element_count() const { return mesh_.elements.size(); }

  void expect_nodes(Index more);
  void add_node(Id id, Vec3 point, Place place);
  void expect_elements(Index more);
  /// Returns the element's position.
  Index add_element(Kind kind, Id id, std::span<const Id> nodes, Place place);

  /// Adds the nodes and elements of another, before either is linked.
  void add_all(const MeshBuilder& other);

  /// The numbered group of that dimension, made if it is new. Valid until the next call.
  Group& group(int dimension, int number);

  [[nodiscard]] std::span<Vec3> points() { return mesh_.points; }
  [[nodiscard]] std::span<Id> node_ids() { return mesh_.node_ids; }
  [[nodiscard]] std::span<Id> element_ids() { return mesh_.elements.ids; }
  [[nodiscard]] Place node_place(Index node) const { return node_places_[node]; }

  /// Joins the elements to their nodes. Call once, when all are added, and before what follows.
  /// A node that is given twice in the same spot becomes one.
  IdIndex link_nodes();
  /// Refuses two elements with one number.
  [[nodiscard]] IdIndex index_elements() const;
  /// Puts another linked mesh, less its groups, after this one.
  void append(MeshBuilder other);
  /// Makes one element of all that have the same nodes, in the groups of each.
  void merge_repeated_elements();
  /// Checks the elements' shapes and drops empty groups.
  /// @param advice  what to do about a file with no elements
  Mesh finish(std::string_view advice) &&;

 private:
  [[noreturn]] void fail_on_size(std::int64_t size, std::int64_t limit, std::string_view items,
                                 Place place) const;
  [[nodiscard]] Id id_in(Index corner) const { return corner < 0 ? large_ids_[~corner] : Id{corner}; }
  IdIndex index_nodes();
  void check_coordinates() const;
  void check_shapes() const;

  const Sources* sources_;
  Mesh mesh_;
  std::vector<Place> node_places_, element_places_;
  // Until they are linked, corners hold node numbers: looking nodes up while reading would wait for
  // memory at each one. A number too large for that is kept here, and its corner holds ~position.
  std::vector<Id> large_ids_;
  std::unordered_map<std::int64_t, Index> group_positions_;
};

}  // namespace wetout
