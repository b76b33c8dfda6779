#include "mesh/formats/abaqus/assembly.hpp"

#include <fmt/format.h>

#include "mesh/formats/abaqus/sets.hpp"

namespace wetout::abaqus {
namespace {

/// @param starts  where each scope's numbers start
void make_unique(std::span<Id> ids, std::vector<Index> starts) {
  if (ids.empty()) return;
  std::vector<bool> clashes(starts.size());
  starts.push_back(count(ids));
  for (const IdIndex::Repeat repeat : IdIndex(ids).repeats()) {
    clashes[std::ranges::upper_bound(starts, repeat.later) - starts.begin() - 1] = true;
  }
  Id step = 10;
  for (const Id highest = std::ranges::max(ids); step <= highest;) step *= 10;
  for (Index scope = 0; scope < count(clashes); ++scope) {
    for (Index k = starts[scope]; clashes[scope] && k < starts[scope + 1]; ++k) ids[k] += scope * step;
  }
}

/// A short file can give a large part any number of instances, so count before copying.
void check_sizes(const std::vector<Scope>& scopes, const Sources& sources) {
  std::int64_t nodes = 0;
  std::int64_t elements = 0;
  std::int64_t sets = 0;
  for (const Scope& scope : scopes) {
    for (const Scope* source : {&scope, scope.part}) {
      if (source == nullptr) continue;
      nodes += source->builder.node_count();
      elements += source->builder.element_count();
      sets += std::ssize(source->definitions);
    }
    scope.builder.check_size(nodes, elements, scope.instance.data());
    if (sets > limits::sets) {
      sources.fail(
          scope.instance.data(),
          fmt::format("this brings the mesh to {} sets and surfaces, and the limit is {}. Export only "
                      "those that the case names.",
                      sets, limits::sets));
    }
  }
}

void copy_part(Scope& instance) {
  const MeshBuilder own = std::exchange(instance.builder, instance.part->builder);
  instance.builder.add_all(own);
  instance.is_plane.insert(instance.is_plane.begin(), instance.part->is_plane.begin(),
                           instance.part->is_plane.end());
}

}  // namespace

Mesh assemble(std::vector<Scope> scopes, const Sources& sources) {
  check_sizes(scopes, sources);
  MeshBuilder whole(sources);
  std::vector<Index> node_starts;
  std::vector<Index> element_starts;
  for (Scope& scope : scopes) {
    if (scope.part != nullptr) copy_part(scope);
    if (const auto placement = scope.placement) {
      for (Vec3& point : scope.builder.points()) point = placement->to_global(point);
    }
    scope.nodes = scope.builder.link_nodes();
    scope.elements = scope.builder.index_elements();
    scope.first_node = node_starts.emplace_back(count(whole.node_ids()));
    scope.first_element = element_starts.emplace_back(count(whole.element_ids()));
    whole.append(std::move(scope.builder));
  }
  make_unique(whole.node_ids(), node_starts);
  make_unique(whole.element_ids(), element_starts);
  Mesh mesh =
      std::move(whole).finish("Mesh the part, and give it an instance, before writing the input file.");
  add_groups(mesh, scopes, sources);
  return mesh;
}

}  // namespace wetout::abaqus
