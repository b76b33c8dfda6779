#pragma once
#include <cstdint>

// What a mesh may hold. docs/meshes.md states these. They leave an Index room for the elements that sets
// imply.
namespace wetout::limits {

inline constexpr std::int64_t nodes = 500'000'000;
inline constexpr std::int64_t elements = 1'000'000'000;
inline constexpr std::int64_t sets = 10'000'000;
/// In all the sets of a mesh with that many nodes and elements.
constexpr std::int64_t set_members(std::int64_t nodes_and_elements) {
  return 100'000'000 + 1'000 * nodes_and_elements;
}
/// Of an element's nodes. Products of six lengths must not overflow.
inline constexpr double coordinate = 1e15;

inline constexpr std::int64_t file_bytes = 100'000'000'000;
inline constexpr std::size_t line_bytes = 16'000'000;
inline constexpr std::size_t name_bytes = 1'000;

inline constexpr std::size_t include_depth = 32;
/// Of one file. Without it, a few short files that each include the next twice would be read for ever.
inline constexpr int inclusions = 1'000;

}  // namespace wetout::limits
