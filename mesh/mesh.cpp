#include "mesh/mesh.hpp"

#include <algorithm>
#include <atomic>

namespace wetout {

void Elements::add(Kind kind, Id id, std::span<const Index> nodes) {
  kinds.push_back(kind);
  ids.push_back(id);
  for (const Index node : nodes) corners.push_back(node);
  offsets.push_back(static_cast<std::int64_t>(corners.size()));
}

Elements Elements::select(std::span<const Index> list) const {
  Elements chosen;
  chosen.kinds = wetout::select(kinds, list);
  chosen.ids.resize(list.size());
  chosen.offsets.resize(list.size() + 1);
  for (Index e = 0; e < count(list); ++e) {
    chosen.offsets[e + 1] = chosen.offsets[e] + traits(chosen.kinds[e]).corners;
  }
  chosen.corners.resize(chosen.offsets.back());
#pragma omp parallel for
  for (Index e = 0; e < count(list); ++e) {
    chosen.ids[e] = ids[list[e]];
    std::ranges::copy(nodes(list[e]), chosen.corners.begin() + chosen.offsets[e]);
  }
  return chosen;
}

int Mesh::dimension() const {
  return elements.kinds.empty() ? 0 : traits(std::ranges::max(elements.kinds)).dimension;
}

std::vector<std::uint8_t> Mesh::nodes_used_by(std::span<const Index> list) const {
  std::vector<std::uint8_t> used(points.size());
#pragma omp parallel for
  for (Index k = 0; k < count(list); ++k) {
    for (const Index node : elements.nodes(list[k])) {
      const std::atomic_ref flag(used[node]);
      if (flag.load(std::memory_order_relaxed) == 0) flag.store(1, std::memory_order_relaxed);
    }
  }
  return used;
}

Box Mesh::bounds() const {
  std::vector<Index> extended;
  extended.reserve(elements.size());
  for (Index e = 0; e < elements.size(); ++e) {
    if (elements.kinds[e] != Kind::point) extended.push_back(e);
  }
  const std::vector<std::uint8_t> used = nodes_used_by(extended);
  Box box;
  for (Index node = 0; node < count(points); ++node) {
    if (used[node] != 0) box.include(points[node]);
  }
  return box;
}

}  // namespace wetout
