#pragma once
#include <cstdint>

namespace wetout {

/// A position in one rank's arrays.
using Index = std::int32_t;
/// A position among all ranks' nodes, which are numbered rank after rank.
using GlobalIndex = std::int64_t;
/// The number of a node or element in the mesh file. It never depends on ranks or renumbering.
using Id = std::int64_t;

template <class Container>
constexpr Index count(const Container& items) {
  return static_cast<Index>(items.size());
}

}  // namespace wetout
