#include "mesh/formats/abaqus/sets.hpp"

#include <fmt/format.h>

#include <deque>
#include <numeric>
#include <tuple>

#include "mesh/formats/abaqus/faces.hpp"
#include "mesh/formats/member_count.hpp"
#include "mesh/formats/text.hpp"

namespace wetout::abaqus {
namespace {

/// A set or a surface, as far as its definitions have been read.
struct Collection {
  const Scope* scope;
  const Definition* first;
  std::vector<Index> members{};  ///< nodes or whole elements
  std::vector<Face> faces{};
  std::int64_t most_members = 0;  ///< known before those are
};

std::vector<bool> plane_flags(const std::vector<Scope>& scopes) {
  std::vector<bool> flags;
  for (const Scope& scope : scopes) flags.append_range(scope.is_plane);
  return flags;
}

std::string key_of(std::string_view name) {
  std::string key = in_capitals(name);
  std::erase(key, '"');
  return key;
}

template <class T>
void intersect_or_subtract(std::vector<T>& ours, std::vector<T> theirs, std::string_view operation) {
  make_ascending(theirs);
  const bool keeps_shared = is_word(operation, "INTERSECTION");
  std::erase_if(ours,
                [&](const T& item) { return std::ranges::binary_search(theirs, item) != keeps_shared; });
}

class SetFinder {
 public:
  SetFinder(Mesh& mesh, const std::vector<Scope>& scopes, const Sources& sources)
      : mesh_(mesh),
        sources_(sources),
        labels_(mesh.elements, plane_flags(scopes)),
        listed_(sources, mesh_size()) {
    for (const Scope& scope : scopes) instances_[key_of(scope.instance)] = &scope;
  }

  /// Checks the names in a definition, and counts what it lists. Call it for all before `define`.
  void declare(const Scope& scope, const Definition& definition) {
    for (const std::string_view name :
         {scope.instance, definition.name, definition.instance, definition.nodes_of_set})
      check_length(name);
    Collection*& known = by_name_[{&scope, definition.origin, key_of(definition.name)}];
    if (known == nullptr) known = &collections_.emplace_back(Collection{&scope, &definition});
    Collection& collection = *known;
    if (collection.first->of_nodes != definition.of_nodes) {
      sources_.fail(definition.name.data(), "a surface of another type has this name. Rename one of them.");
    }
    const auto list = [&](std::int64_t members) {
      listed_.add(std::max<std::int64_t>(members, 1), definition.name.data());
      collection.most_members = std::min(collection.most_members + members, mesh_size());
    };
    const Scope& source = definition.instance.empty() ? scope : instance_called(definition.instance);
    list(std::max(definition.ids.range_count(),
                  definition.ids.most_in(definition.of_nodes ? source.nodes : source.elements)));
    if (!definition.nodes_of_set.empty())
      list(max_corners * most_members_of(source, false, definition.nodes_of_set));
    for (const Reference& reference : definition.references) {
      check_length(reference.name);
      if (definition.combine.empty()) {
        list(most_members_of(source, definition.of_nodes, reference.name));
      } else {
        if (!is_word(definition.combine, "UNION"))
          listed_.add(collection.most_members, definition.name.data());
        list(find(source, Origin::surface, reference.name).most_members);
      }
    }
  }

  /// A set takes in others as they stand at that line, so the order is the file's.
  void define(const Scope& scope, const Definition& definition) {
    Collection& collection = *by_name_.at({&scope, definition.origin, key_of(definition.name)});
    const Scope& source = definition.instance.empty() ? scope : instance_called(definition.instance);
    if (!definition.combine.empty()) return combine_surfaces(collection, source, definition);
    add(collection, positions(source, definition.of_nodes, definition.ids));
    if (!definition.nodes_of_set.empty()) {
      for (const Index e : members_of(source, false, definition.nodes_of_set))
        add(collection, mesh_.elements.nodes(e));
    }
    for (const Reference& reference : definition.references) {
      const std::vector<Index> members = members_of(source, definition.of_nodes, reference.name);
      if (definition.origin == Origin::surface && !definition.of_nodes) {
        add_faces(collection, members, reference);
      } else {
        add(collection, members);
      }
    }
  }

  void make_groups() {
    for (Collection& collection : collections_) make_ascending(collection.members);
    GroupMaker groups(mesh_);
    for (const Collection& collection : collections_) {
      const Definition& first = *collection.first;
      if (first.internal || repeats_a_set(collection)) continue;
      Group pattern{
          .name = std::string(first.name), .elements = {}, .origin = first.origin, .ignores_case = true};
      if (!collection.scope->instance.empty()) {
        pattern.name_in_part =
            std::exchange(pattern.name, fmt::format("{}.{}", collection.scope->instance, first.name));
      }
      std::vector<Index> elements = collection.members;
      if (first.of_nodes || !first.combine.empty()) {
        for (Index& node : elements) node = groups.point_on(node);
      }
      for (const auto [element, side] : collection.faces) {
        elements.push_back(side == Face::whole ? element
                           : mesh_.elements.dimension(element) == 1
                               ? groups.point_on(mesh_.elements.nodes(element)[side])
                               : groups.side_of(element, side));
      }
      groups.add_elements(pattern, std::move(elements));
    }
  }

 private:
  [[nodiscard]] std::int64_t mesh_size() const { return std::ssize(mesh_.points) + mesh_.elements.size(); }

  void check_length(std::string_view name) const {
    if (name.size() <= limits::name_bytes) return;
    sources_.fail(name.data(), fmt::format("this name is over the limit of {} characters. Shorten it.",
                                           limits::name_bytes));
  }

  /// HyperMesh often writes a component as an element set too.
  [[nodiscard]] bool repeats_a_set(const Collection& collection) const {
    if (collection.first->origin != Origin::component) return false;
    const auto set = by_name_.find({collection.scope, Origin::element_set, key_of(collection.first->name)});
    return set != by_name_.end() && set->second->members == collection.members;
  }

  void add(Collection& collection, std::span<const Index> more) const {
    collection.members.append_range(more);
    // Sets that list each other over and over must not pile up.
    if (std::ssize(collection.members) / 2 > mesh_size()) make_ascending(collection.members);
  }

  void add_faces(Collection& collection, const std::vector<Index>& elements, const Reference& reference) {
    const std::string label = in_capitals(reference.face);
    for (const Index e : elements) {
      if (labels_.add(e, label, collection.faces)) continue;
      sources_.fail(reference.face.data(),
                    fmt::format("element {} is a {}, which has no face \"{}\". Correct the label.",
                                mesh_.elements.ids[e], traits(mesh_.elements.kinds[e]).name, excerpt(label)));
    }
    thin_faces(collection);
  }

  void thin_faces(Collection& collection) const {
    if (collection.faces.size() / (2 * max_corners) > mesh_.elements.kinds.size())
      make_ascending(collection.faces);
  }

  void combine_surfaces(Collection& collection, const Scope& scope, const Definition& definition) {
    std::string_view operation = "UNION";
    for (const Reference& reference : definition.references) {
      const Collection& other = find(scope, Origin::surface, reference.name);
      if (!is_word(operation, "UNION")) {
        intersect_or_subtract(collection.members, other.members, operation);
        intersect_or_subtract(collection.faces, other.faces, operation);
      } else if (&other != &collection) {
        add(collection, other.members);
        collection.faces.append_range(other.faces);
        thin_faces(collection);
      }
      operation = definition.combine;
    }
  }

  static std::vector<Index> positions(const Scope& scope, bool of_nodes, const IdList& ids) {
    std::vector<Index> found = ids.positions_in(of_nodes ? scope.nodes : scope.elements);
    for (Index& position : found) position += of_nodes ? scope.first_node : scope.first_element;
    return found;
  }

  const Scope& instance_called(std::string_view name) const {
    const auto found = instances_.find(key_of(name));
    if (found != instances_.end()) return *found->second;
    sources_.fail(name.data(), fmt::format("there is no instance \"{}\". Correct the name.", excerpt(name)));
  }

  /// The instance that "instance.rest" starts with, and the rest; else `scope` and all of the name.
  [[nodiscard]] std::pair<const Scope*, std::string> split(const Scope& scope, std::string_view name) const {
    std::string key = key_of(name);
    for (std::size_t dot = key.find('.', 1); dot != std::string::npos; dot = key.find('.', dot + 1)) {
      const auto found = instances_.find(key.substr(0, dot));
      if (found != instances_.end()) return {found->second, key.substr(dot + 1)};
    }
    return {&scope, std::move(key)};
  }

  Collection& find(const Scope& scope, Origin origin, std::string_view name) const {
    const auto [owner, key] = split(scope, name);
    const auto found = by_name_.find({owner, origin, key});
    if (found != by_name_.end()) return *found->second;
    const char* kind = origin == Origin::surface    ? "surface"
                       : origin == Origin::node_set ? "node set"
                                                    : "element set";
    sources_.fail(name.data(),
                  fmt::format("no {} \"{}\" is defined before this line. Define it, or correct the name.",
                              kind, excerpt(name)));
  }

  [[nodiscard]] std::int64_t most_members_of(const Scope& scope, bool of_nodes, std::string_view name) const {
    if (name.empty()) return mesh_.elements.size();
    if (parse_whole(split(scope, name).second)) return 1;
    return find(scope, of_nodes ? Origin::node_set : Origin::element_set, name).most_members;
  }

  std::vector<Index> members_of(const Scope& scope, bool of_nodes, std::string_view name) const {
    if (name.empty()) {  // a surface of the whole model
      std::vector<Index> all(mesh_.elements.size());
      std::ranges::iota(all, 0);
      return all;
    }
    const auto [owner, key] = split(scope, name);
    const auto id = parse_whole(key);
    if (!id) return find(scope, of_nodes ? Origin::node_set : Origin::element_set, name).members;
    IdList single;
    single.add(*id);
    return positions(*owner, of_nodes, single);
  }

  Mesh& mesh_;
  const Sources& sources_;
  FaceLabels labels_;
  MemberCount listed_;
  std::map<std::string, const Scope*> instances_;
  std::deque<Collection> collections_;
  std::map<std::tuple<const Scope*, Origin, std::string>, Collection*> by_name_;
};

/// Each of a part's lines counts for one member at least in each instance, and that is quick to add up.
void check_parts_lines(const Mesh& mesh, const std::vector<Scope>& scopes, const Sources& sources) {
  MemberCount listed(sources, std::ssize(mesh.points) + mesh.elements.size());
  std::map<const Scope*, std::int64_t> lines;
  for (const Scope& scope : scopes) {
    if (scope.part == nullptr) continue;
    const auto [entry, is_new] = lines.try_emplace(scope.part);
    if (is_new) {
      for (const Definition& definition : scope.part->definitions)
        entry->second += definition.ids.range_count() + std::ssize(definition.references);
    }
    listed.add(entry->second, scope.instance.data());
  }
}

}  // namespace

void add_groups(Mesh& mesh, const std::vector<Scope>& scopes, const Sources& sources) {
  check_parts_lines(mesh, scopes, sources);
  SetFinder finder(mesh, scopes, sources);
  for (const auto step : {&SetFinder::declare, &SetFinder::define}) {
    // A surface may stand before the sets that it is made of.
    for (const bool surfaces : {false, true}) {
      for (const Scope& scope : scopes) {
        scope.for_each_definition([&](const Definition& definition) {
          if ((definition.origin == Origin::surface) == surfaces) (finder.*step)(scope, definition);
        });
      }
    }
  }
  finder.make_groups();
}

}  // namespace wetout::abaqus
