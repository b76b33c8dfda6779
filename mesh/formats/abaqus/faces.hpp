#pragma once
#include <string_view>
#include <vector>

#include "mesh/formats/group_maker.hpp"

namespace wetout::abaqus {

/// A piece of a surface: an element's side, a line's end, or a whole element.
struct Face {
  static constexpr int whole = -1;
  Index element;
  int side;  ///< in sides_of, or the corner of a line

  friend auto operator<=>(Face, Face) = default;
};

/// Understands the labels on the lines of *SURFACE.
class FaceLabels {
 public:
  /// @param is_plane  for each of the file's elements
  FaceLabels(const Elements& elements, std::vector<bool> is_plane)
      : elements_(elements), is_plane_(std::move(is_plane)) {}

  /// Adds the faces of the element that the label means. False if it has no such face.
  /// @param label  in capitals: S1, E2, SPOS and so on; blank for the free faces
  bool add(Index element, std::string_view label, std::vector<Face>& faces);

 private:
  void add_free_sides(Index element, std::vector<Face>& faces);
  [[nodiscard]] int side_count(Index element) const;

  const Elements& elements_;
  std::vector<bool> is_plane_;
  std::array<std::vector<SideKey>, 4> all_sides_;  ///< sorted; by their elements' dimension, made on demand
};

}  // namespace wetout::abaqus
