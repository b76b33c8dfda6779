#include "solver/parallel/refine.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <parallel/algorithm>

#include "mesh/derived_id.hpp"
#include "mesh/subdivision.hpp"
#include "solver/parallel/index_map.hpp"

namespace wetout {
namespace {

/// A node of the fine mesh, by the coarse nodes that it is the middle of: ascending, then -1.
template <class Node>
using Parents = std::array<Node, 4>;

struct FineNode {
  Vec3 point, vector;
  Id id = 0;
  int label = 0;
};

/// Asks the owner of a node's first parent, who owns the node too, for its number.
struct Request {
  Parents<GlobalIndex> parents;
  FineNode node;
};

class Refiner {
 public:
  Refiner(const Communicator& comm, const Subdomain& coarse)
      : comm_(comm),
        coarse_(coarse),
        nodes_(comm, coarse.owned(), coarse.ghosts),
        below_(static_cast<Index>(std::ranges::lower_bound(coarse.ghosts, nodes_.first()) -
                                  coarse.ghosts.begin())) {}

  Subdomain refine() && {
    list_nodes();
    number_nodes();
    split_elements();
    return std::move(fine_);
  }

 private:
  // Here coarse nodes go by their place in global order, so that all ranks agree on a node's first parent.
  [[nodiscard]] Index place_of(Index node) const {
    if (node < nodes_.owned()) return node + below_;
    return node - nodes_.owned() < below_ ? node - nodes_.owned() : node;
  }
  [[nodiscard]] Index node_at(Index place) const {
    if (place < below_) return place + nodes_.owned();
    return place - below_ < nodes_.owned() ? place - below_ : place;
  }

  [[nodiscard]] Parents<Index> parents_of(Index element, CornerSet corners) const {
    std::array<Index, max_corners> places{};
    auto* end = places.begin();
    for_each_node(coarse_.mesh.elements, {element, corners}, [&](Index node) {
      if (std::find(places.begin(), end, place_of(node)) == end) *end++ = place_of(node);
    });
    constexpr CornerSet every_other_corner = 0b10100101;  // they have the same middle as a brick's eight
    if (end - places.begin() > 4) return parents_of(element, every_other_corner);
    Parents<Index> parents{-1, -1, -1, -1};
    std::partial_sort_copy(places.begin(), end, parents.begin(), parents.end());
    return parents;
  }

  [[nodiscard]] const Subdivision& subdivision(Index element) const {
    return subdivision_of(ElementGeometry(coarse_.mesh, element));
  }

  /// Sorted, they keep the coarse mesh's locality: each coarse node is followed by its offspring.
  void list_nodes() {
    const Index elements = coarse_.mesh.elements.size();
    std::vector<std::int64_t> starts(elements + 1, nodes_.size());
    for (Index e = 0; e < elements; ++e) {
      starts[e + 1] = starts[e] + count(subdivision(e).points) - count(coarse_.mesh.elements.nodes(e));
    }
    listed_.resize(starts.back());
    for (Index place = 0; place < nodes_.size(); ++place) listed_[place] = {place, -1, -1, -1};
#pragma omp parallel for
    for (Index e = 0; e < elements; ++e) {
      std::int64_t next = starts[e];
      for (const CornerSet corners : subdivision(e).points) {
        if (!std::has_single_bit(corners)) listed_[next++] = parents_of(e, corners);
      }
    }
    __gnu_parallel::sort(listed_.begin(), listed_.end());
    listed_.erase(std::unique(listed_.begin(), listed_.end()), listed_.end());
    listed_.shrink_to_fit();
    first_offspring_.resize(nodes_.size() + 1);
    for (const Parents<Index>& parents : listed_) ++first_offspring_[parents[0] + 1];
    std::partial_sum(first_offspring_.begin(), first_offspring_.end(), first_offspring_.begin());
  }

  /// Its place in the list, or -1.
  [[nodiscard]] Index find(const Parents<Index>& parents) const {
    for (Index k = first_offspring_[parents[0]]; k < first_offspring_[parents[0] + 1]; ++k) {
      if (listed_[k] == parents) return k;
    }
    return -1;
  }
  [[nodiscard]] Index find(const Parents<GlobalIndex>& parents) const {
    Parents<Index> places{-1, -1, -1, -1};
    for (int k = 0; k < 4 && parents[k] >= 0; ++k) {
      if (!nodes_.owns(parents[k]) && !std::ranges::binary_search(coarse_.ghosts, parents[k])) return -1;
      places[k] = place_of(nodes_.local(parents[k]));
    }
    return find(places);
  }

  [[nodiscard]] FineNode describe(Parents<Index> parents) const {
    const auto given = std::span(parents.begin(), std::ranges::find(parents, -1));
    for (Index& parent : given) parent = node_at(parent);
    // In the order of the ids, round-off is the same on any partition.
    const std::vector<Id>& ids = coarse_.mesh.node_ids;
    std::ranges::partial_sort(given, given.end(), {}, [&](Index parent) { return ids[parent]; });
    FineNode node{{}, {}, ids[given[0]], coarse_.node_labels[given[0]]};
    for (const Index parent : given) {
      node.point += coarse_.mesh.points[parent] / count(given);
      if (!coarse_.node_vectors.empty()) node.vector += coarse_.node_vectors[parent] / count(given);
      if (parent != given[0]) node.id = derived_id(node.id, ids[parent]);
    }
    return node;
  }

  void number_nodes() {
    const Index first_own = first_offspring_[below_];
    const Index end_own = first_offspring_[below_ + nodes_.owned()];
    const auto is_own = [&](Index k) { return k >= first_own && k < end_own; };
    std::vector<std::vector<Request>> requests(comm_.size());
    for (Index k = 0; k < count(listed_); ++k) {
      if (is_own(k)) continue;
      Request request{{-1, -1, -1, -1}, describe(listed_[k])};
      for (int i = 0; i < 4 && listed_[k][i] >= 0; ++i)
        request.parents[i] = nodes_.global(node_at(listed_[k][i]));
      requests[nodes_.owner(request.parents[0])].push_back(request);
    }
    requests = comm_.deliver(std::move(requests));

    // A node of this rank's that none of its own elements has comes after the others.
    std::map<Parents<GlobalIndex>, Index> strangers;
    std::vector<FineNode> described;
    std::vector<std::vector<GlobalIndex>> answers(comm_.size());
    for (int rank = 0; rank < comm_.size(); ++rank) {
      for (const Request& request : requests[rank]) {
        Index k = find(request.parents);
        if (k < 0) {
          const auto [entry, is_new] = strangers.try_emplace(request.parents, end_own + count(described));
          if (is_new) described.push_back(request.node);
          k = entry->second;
        }
        answers[rank].push_back(k - first_own);
      }
    }
    IndexMap fine_nodes(comm_, end_own - first_own + count(described));
    for (std::vector<GlobalIndex>& numbers : answers) {
      for (GlobalIndex& number : numbers) number += fine_nodes.first();
    }
    std::vector<GlobalIndex> ghosts;  // in the order of the list, as the requests were
    for (const auto& numbers : comm_.deliver(std::move(answers))) ghosts.append_range(numbers);
    fine_nodes.set_ghosts(ghosts);
    fine_.ghosts = fine_nodes.ghosts();

    resize_nodes(fine_nodes.size());
    for (Index k = 0; k < count(described); ++k) store(end_own - first_own + k, described[k]);
    position_.resize(listed_.size());
#pragma omp parallel for
    for (Index k = 0; k < count(listed_); ++k) {
      position_[k] =
          is_own(k) ? k - first_own : fine_nodes.local(ghosts[k < first_own ? k : k - (end_own - first_own)]);
      store(position_[k], describe(listed_[k]));
    }
  }

  void resize_nodes(Index nodes) {
    fine_.mesh.points.resize(nodes);
    fine_.mesh.node_ids.resize(nodes);
    fine_.node_labels.resize(nodes);
    if (!coarse_.node_vectors.empty()) fine_.node_vectors.resize(nodes);
  }

  void store(Index position, const FineNode& node) {
    fine_.mesh.points[position] = node.point;
    fine_.mesh.node_ids[position] = node.id;
    fine_.node_labels[position] = node.label;
    if (!fine_.node_vectors.empty()) fine_.node_vectors[position] = node.vector;
  }

  void split_elements() {
    Elements& children = fine_.mesh.elements;
    std::vector<Index> parent_of;
    std::vector<Index> first_child;
    for (Index e = 0; e < coarse_.mesh.elements.size(); ++e) {
      first_child.push_back(count(parent_of));
      for (const Subdivision::Child& child : subdivision(e).children) {
        parent_of.push_back(e);
        children.kinds.push_back(child.kind);
        children.offsets.push_back(children.offsets.back() + count(child.corners));
      }
    }
    children.corners.resize(children.offsets.back());
#pragma omp parallel for
    for (Index e = 0; e < coarse_.mesh.elements.size(); ++e) {
      const Subdivision& pattern = subdivision(e);
      std::array<Index, 27> nodes{};
      for (int k = 0; k < count(pattern.points); ++k)
        nodes[k] = position_[find(parents_of(e, pattern.points[k]))];
      std::int64_t next = children.offsets[first_child[e]];
      for (const Subdivision::Child& child : pattern.children) {
        for (const int point : child.corners) children.corners[next++] = nodes[point];
      }
    }
    children.ids = select(coarse_.mesh.elements.ids, parent_of);
    fine_.element_labels = select(coarse_.element_labels, parent_of);
    for (const std::vector<Vec3>& vectors : coarse_.element_vectors)
      fine_.element_vectors.push_back(select(vectors, parent_of));
    for (const Mark& mark : coarse_.marks) split_mark(mark, first_child[mark.element]);
  }

  /// A child that only touches the mark's rim would add nothing to those that lie along it.
  void split_mark(const Mark& mark, Index first_child) {
    const Subdivision& pattern = subdivision(mark.element);
    std::vector<Mark> parts;
    std::vector<std::uint32_t> points_of_part;
    for (const Subdivision::Child& child : pattern.children) {
      Mark& part = parts.emplace_back(Mark{first_child++, 0, mark.label});
      std::uint32_t& points = points_of_part.emplace_back(0);
      for (int k = 0; k < count(child.corners); ++k) {
        if ((pattern.points[child.corners[k]] & ~mark.corners) != 0) continue;
        part.corners |= 1 << k;
        points |= 1U << child.corners[k];
      }
    }
    for (int k = 0; k < count(parts); ++k) {
      const std::uint32_t own = points_of_part[k];
      const auto holds_more = [own](std::uint32_t other) { return other != own && (own & ~other) == 0; };
      const bool is_first = std::ranges::find(points_of_part, own) - points_of_part.begin() == k;
      if (is_first && std::ranges::none_of(points_of_part, holds_more)) fine_.marks.push_back(parts[k]);
    }
  }

  const Communicator& comm_;
  const Subdomain& coarse_;
  IndexMap nodes_;
  Index below_;  ///< how many ghosts come before the owned nodes in global order
  std::vector<Parents<Index>> listed_;
  std::vector<Index> first_offspring_;  ///< in the list, for each coarse node
  std::vector<Index> position_;         ///< in the fine subdomain, for each in the list
  Subdomain fine_;
};

}  // namespace

Subdomain refine(const Communicator& comm, const Subdomain& coarse) { return Refiner(comm, coarse).refine(); }

}  // namespace wetout
