#include "mesh/formats/mesh_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <parallel/algorithm>
#include <utility>

#include "mesh/element_geometry.hpp"
#include "mesh/formats/id_list.hpp"

namespace wetout {

void MeshBuilder::fail_on_size(std::int64_t size, std::int64_t limit, std::string_view items,
                               Place place) const {
  sources_->fail(place,
                 fmt::format("this brings the mesh to {} {}, and the limit is {}. If the file is sound, "
                             "export a coarser mesh and let the case refine it.",
                             size, items, limit));
}

void MeshBuilder::expect_nodes(Index more) {
  if (!mesh_.points.empty()) return;  // an exact fit for each of many sections would copy all each time
  const std::size_t total = more;
  mesh_.points.reserve(total);
  mesh_.node_ids.reserve(total);
  node_places_.reserve(total);
}

void MeshBuilder::add_node(Id id, Vec3 point, Place place) {
  check_size(node_count() + 1, 0, place);
  mesh_.points.push_back(point);
  mesh_.node_ids.push_back(id);
  node_places_.push_back(place);
}

void MeshBuilder::expect_elements(Index more) {
  Elements& elements = mesh_.elements;
  if (!elements.kinds.empty()) return;
  const std::size_t total = more;
  elements.kinds.reserve(total);
  elements.ids.reserve(total);
  elements.offsets.reserve(total + 1);
  elements.corners.reserve(3 * total);
  element_places_.reserve(total);
}

Index MeshBuilder::add_element(Kind kind, Id id, std::span<const Id> nodes, Place place) {
  check_size(0, element_count() + 1, place);
  Elements& elements = mesh_.elements;
  for (const Id node : nodes) {
    const bool fits = node >= 0 && node <= std::numeric_limits<Index>::max();
    elements.corners.push_back(fits ? static_cast<Index>(node) : ~count(large_ids_));
    if (!fits) large_ids_.push_back(node);
  }
  elements.kinds.push_back(kind);
  elements.ids.push_back(id);
  elements.offsets.push_back(std::ssize(elements.corners));
  element_places_.push_back(place);
  return elements.size() - 1;
}

void MeshBuilder::add_all(const MeshBuilder& other) {
  const Mesh& added = other.mesh_;
  for (Index node = 0; node < count(added.points); ++node)
    add_node(added.node_ids[node], added.points[node], other.node_places_[node]);
  for (Index e = 0; e < added.elements.size(); ++e) {
    std::array<Id, max_corners> nodes{};
    const auto end = std::ranges::transform(added.elements.nodes(e), nodes.begin(), [&](Index corner) {
                       return other.id_in(corner);
                     }).out;
    add_element(added.elements.kinds[e], added.elements.ids[e], {nodes.begin(), end},
                other.element_places_[e]);
  }
}

IdIndex MeshBuilder::index_nodes() {
  for (Index node = 0; node < count(mesh_.points); ++node) {
    if (std::isfinite(dot(mesh_.points[node], mesh_.points[node]))) continue;
    sources_->fail(node_places_[node], fmt::format("node {} has a coordinate that is not a finite number.",
                                                   mesh_.node_ids[node]));
  }
  IdIndex index(mesh_.node_ids);
  const std::vector<IdIndex::Repeat> repeats = index.repeats();
  if (repeats.empty()) return index;
  for (const auto [earlier, later] : repeats) {
    if (mesh_.points[earlier] == mesh_.points[later]) continue;
    sources_->fail(node_places_[later],
                   fmt::format("this node and the one at {} both have the number {}. Renumber the mesh.",
                               sources_->describe(node_places_[earlier]), mesh_.node_ids[later]));
  }
  std::vector<Index> kept;
  for (Index node = 0; node < count(mesh_.points); ++node) {
    if (index.find(mesh_.node_ids[node]) == node) kept.push_back(node);
  }
  mesh_.points = select(mesh_.points, kept);
  mesh_.node_ids = select(mesh_.node_ids, kept);
  node_places_ = select(node_places_, kept);
  return IdIndex(mesh_.node_ids);
}

IdIndex MeshBuilder::link_nodes() {
  IdIndex nodes = index_nodes();
  std::vector<Index>& corners = mesh_.elements.corners;
  std::int64_t first_missing = std::ssize(corners);
#pragma omp parallel for reduction(min : first_missing)
  for (std::int64_t k = 0; k < std::ssize(corners); ++k) {
    const Index node = nodes.find(id_in(corners[k]));
    if (node < 0) {
      first_missing = std::min(first_missing, k);
    } else {
      corners[k] = node;
    }
  }
  if (first_missing == std::ssize(corners)) return nodes;
  const auto e =
      std::ranges::upper_bound(mesh_.elements.offsets, first_missing) - mesh_.elements.offsets.begin() - 1;
  sources_->fail(element_places_[e],
                 fmt::format("element {} uses node {}, which the file does not define. Export the mesh again "
                             "with all its nodes.",
                             mesh_.elements.ids[e], id_in(corners[first_missing])));
}

IdIndex MeshBuilder::index_elements() const {
  IdIndex index(mesh_.elements.ids);
  if (const auto repeats = index.repeats(); !repeats.empty()) {
    const auto [earlier, later] = repeats.front();
    sources_->fail(element_places_[later],
                   fmt::format("this element and the one at {} both have the number {}. Renumber the mesh.",
                               sources_->describe(element_places_[earlier]), mesh_.elements.ids[later]));
  }
  return index;
}

void MeshBuilder::append(MeshBuilder other) {
  if (mesh_.points.empty()) {
    *this = std::move(other);
    return;
  }
  Elements& added = other.mesh_.elements;
  for (Index& corner : added.corners) corner += count(mesh_.points);
  for (Index e = 0; e < added.size(); ++e) mesh_.elements.add(added.kinds[e], added.ids[e], added.nodes(e));
  mesh_.points.append_range(other.mesh_.points);
  mesh_.node_ids.append_range(other.mesh_.node_ids);
  node_places_.append_range(other.node_places_);
  element_places_.append_range(other.element_places_);
}

Group& MeshBuilder::group(int dimension, int number) {
  const auto [place, is_new] =
      group_positions_.try_emplace(std::int64_t{number} * 4 + dimension, count(mesh_.groups));
  if (is_new) mesh_.groups.push_back({"", number, dimension, {}});
  return mesh_.groups[place->second];
}

void MeshBuilder::merge_repeated_elements() {
  Elements sorted = mesh_.elements;
  for (Index e = 0; e < sorted.size(); ++e) {
    std::sort(sorted.corners.begin() + sorted.offsets[e], sorted.corners.begin() + sorted.offsets[e + 1]);
  }
  const auto before = [&](Index a, Index b) {
    if (sorted.kinds[a] != sorted.kinds[b]) return sorted.kinds[a] < sorted.kinds[b];
    return std::ranges::lexicographical_compare(sorted.nodes(a), sorted.nodes(b));
  };
  std::vector<Index> order(sorted.size());
  std::ranges::iota(order, 0);
  __gnu_parallel::stable_sort(order.begin(), order.end(), before);

  std::vector<Index> original(order.size());
  for (Index k = 0; k < count(order); ++k) {
    original[order[k]] = k > 0 && !before(order[k - 1], order[k]) ? original[order[k - 1]] : order[k];
  }
  std::vector<Index> kept;
  std::vector<Index> new_position(order.size());
  for (Index e = 0; e < count(order); ++e) {
    new_position[e] = original[e] == e ? count(kept) : new_position[original[e]];
    if (original[e] == e) kept.push_back(e);
  }
  mesh_.elements = mesh_.elements.select(kept);
  element_places_ = select(element_places_, kept);
  for (Group& group : mesh_.groups) {
    group.elements = select(new_position, group.elements);
    make_ascending(group.elements);
  }
}

void MeshBuilder::check_coordinates() const {
  const auto is_far = [&](Index node) {
    const Vec3 point = mesh_.points[node];
    return std::max({std::abs(point.x), std::abs(point.y), std::abs(point.z)}) > limits::coordinate;
  };
  Index node = 0;
  while (node < count(mesh_.points) && !is_far(node)) ++node;
  if (node == count(mesh_.points)) return;
  const auto used = std::ranges::find_if(mesh_.elements.corners, is_far);
  if (used == mesh_.elements.corners.end()) return;
  sources_->fail(node_places_[*used],
                 fmt::format("node {} has a coordinate beyond the limit of {:g}. Correct it.",
                             mesh_.node_ids[*used], limits::coordinate));
}

void MeshBuilder::check_shapes() const {
  const Index total = mesh_.elements.size();
  Index first_bad = total;
  Index defects = 0;
#pragma omp parallel for reduction(min : first_bad) reduction(+ : defects)
  for (Index e = 0; e < total; ++e) {
    if (!ElementGeometry(mesh_, e).defect()) continue;
    first_bad = std::min(first_bad, e);
    ++defects;
  }
  if (defects == 0) return;
  const ElementGeometry bad(mesh_, first_bad);
  const Vec3 at = bad.centre();
  const std::string others =
      defects == 1 ? ""
                   : fmt::format(", and {} more {} degenerate", defects - 1, defects == 2 ? "is" : "are");
  sources_->fail(
      element_places_[first_bad],
      fmt::format("element {} {}{}. Mend the mesh near ({:.6g}, {:.6g}, {:.6g}).",
                  mesh_.elements.ids[first_bad], bad.defect().value_or(""), others, at.x, at.y, at.z));
}

Mesh MeshBuilder::finish(std::string_view advice) && {
  if (mesh_.dimension() == 0)
    sources_->fail(sources_->end(), fmt::format("the file has no elements. {}", advice));
  check_coordinates();
  check_shapes();
  std::erase_if(mesh_.groups, [](const Group& group) { return group.elements.empty(); });
  return std::move(mesh_);
}

}  // namespace wetout
