#pragma once
#include <span>
#include <unordered_map>
#include <vector>

#include "mesh/file_cursor.hpp"
#include "mesh/mesh.hpp"

namespace wetout {

/// Collects what a reader finds, turns the file's node numbers into positions, and refuses what no
/// solver could use, at the place in the file where it stands. All nodes come before the elements.
class MeshBuilder {
 public:
  explicit MeshBuilder(const FileCursor& file) : file_(file) {}

  void expect_nodes(Index more);
  void add_node(Id id, Vec3 point);
  /// Call once the last node is added.
  void index_nodes();

  void expect_elements(Index more);
  /// Returns the element's position.
  Index add_element(Kind kind, Id id, std::span<const Id> nodes);

  /// The group of that dimension and number, made if it is new. Valid until the next call.
  Group& group(int dimension, int number);

  /// Makes one element of all that have the same nodes, in the groups of each.
  void merge_repeated_elements();
  /// Checks the elements' shapes and drops empty groups.
  Mesh finish() &&;

 private:
  [[nodiscard]] Index find_node(Id id) const;

  const FileCursor& file_;
  Mesh mesh_;
  std::vector<std::size_t> element_places_;
  // Node numbers are nearly always dense; the map takes only those beyond the table.
  std::vector<Index> node_table_;
  std::unordered_map<Id, Index> far_nodes_;
  std::unordered_map<std::int64_t, Index> group_positions_;
};

}  // namespace wetout
