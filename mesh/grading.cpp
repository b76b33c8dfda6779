#include "mesh/grading.hpp"

#include <algorithm>
#include <map>
#include <queue>

#include "mesh/derived_id.hpp"
#include "mesh/element_geometry.hpp"

namespace wetout {
namespace {

/// An edge may be this long beside its distance from the point. Longer ones pass a radial flow too freely.
constexpr double taper = 0.3;

/// A line or triangle in the making.
struct Piece {
  Index parent;
  std::vector<Index> nodes;
  std::vector<std::pair<int, CornerSet>> marks;  ///< by label
};

class Grader {
 public:
  Grader(LabelledMesh& mold, Vec3 point, double size)
      : mold_(mold), mesh_(mold.mesh), point_(point), size_(size) {}

  void grade() && {
    if (!gather_pieces()) return;
    for (int p = 0; p < count(pieces_); ++p) enlist(p);
    if (queue_.empty()) return;
    // Longest first, which keeps the triangles' angles.
    for (; !queue_.empty();) {
      const Edge edge = queue_.top().second;
      queue_.pop();
      split(edge);
    }
    replace_elements();
  }

 private:
  using Edge = std::pair<Index, Index>;

  bool gather_pieces() {
    double nearest = Box::far;
    double size_there = 0;
    for (Index e = 0; e < mesh_.elements.size(); ++e) {
      const ElementGeometry element(mesh_, e);
      // A box along the axes would grade a turned mesh differently.
      double radius = 0;
      for (const Vec3 corner : element.corners()) radius = std::max(radius, norm(corner - element.centre()));
      const double distance = norm(element.centre() - point_) - radius;
      if (taper * distance > 2 * radius) continue;
      if (mesh_.elements.dimension(e) == 3) return false;
      if (distance < nearest) std::tie(nearest, size_there) = std::pair(distance, 2 * radius);
      first_piece_[e] = count(pieces_);
      const std::span<const Index> nodes = mesh_.elements.nodes(e);
      if (element.kind() == Kind::line) {
        pieces_.push_back({e, {nodes[0], nodes[1]}, {}});
        continue;
      }
      for (const auto& [a, b, c] : element.triangles())
        pieces_.push_back({e, {nodes[a], nodes[b], nodes[c]}, {}});
    }
    size_ = std::max(size_, size_there / 16);
    for (const Mark& mark : mold_.marks) {
      const auto first = first_piece_.find(mark.element);
      if (first == first_piece_.end()) continue;
      std::vector<Index> marked;
      for_each_node(mesh_.elements, mark, [&](Index node) { marked.push_back(node); });
      for (int p = first->second; p < count(pieces_) && pieces_[p].parent == mark.element; ++p) {
        pieces_[p].marks.emplace_back(mark.label, corners_where(pieces_[p].nodes, [&](Index node) {
                                        return std::ranges::contains(marked, node);
                                      }));
      }
    }
    return true;
  }

  void enlist(int p) {
    const std::vector<Index>& nodes = pieces_[p].nodes;
    for (std::size_t k = 0; k < nodes.size(); ++k) {
      const Edge edge = std::minmax(nodes[k], nodes[(k + 1) % nodes.size()]);
      const Vec3 a = mesh_.points[edge.first];
      const Vec3 b = mesh_.points[edge.second];
      if (norm(a - b) <= std::max(1.5 * size_, taper * norm((a + b) / 2 - point_))) continue;
      const auto [entry, is_new] = pieces_on_.try_emplace(edge);
      if (is_new) queue_.emplace(norm(a - b), edge);
      if (!std::ranges::contains(entry->second, p)) entry->second.push_back(p);
    }
  }

  void split(Edge edge) {
    const auto [a, b] = edge;
    const Index middle = count(mesh_.points);
    mesh_.points.push_back((mesh_.points[a] + mesh_.points[b]) / 2);
    // Not the id that refinement would give the middle of this edge, or of any other.
    mesh_.node_ids.push_back(derived_id(derived_id(mesh_.node_ids[a], mesh_.node_ids[b]), 0));
    mold_.node_labels.push_back(mold_.node_labels[a]);
    if (!mold_.node_vectors.empty())
      mold_.node_vectors.push_back((mold_.node_vectors[a] + mold_.node_vectors[b]) / 2);

    for (const int p : std::vector(pieces_on_.at(edge))) {
      const auto corner_of = [&](Index node) {
        return static_cast<int>(std::ranges::find(pieces_[p].nodes, node) - pieces_[p].nodes.begin());
      };
      const std::array ends{corner_of(a), corner_of(b)};
      if (std::ranges::max(ends) == count(pieces_[p].nodes))
        continue;  // an earlier split gave the edge to its other half
      std::array halves{pieces_[p], pieces_[p]};
      for (const int k : {0, 1}) {
        halves[k].nodes[ends[k]] = middle;
        for (auto& [label, corners] : halves[k].marks) {
          if (!has_corner(corners, ends[1 - k])) corners &= ~(1 << ends[k]);
        }
      }
      pieces_[p] = halves[0];
      pieces_.push_back(halves[1]);
      enlist(p);
      enlist(count(pieces_) - 1);
    }
  }

  void replace_elements() {
    std::vector<Index> parents;
    std::vector<Index> new_place(mesh_.elements.size(), -1);
    for (Index e = 0; e < mesh_.elements.size(); ++e) {
      if (first_piece_.contains(e)) continue;
      new_place[e] = count(parents);
      parents.push_back(e);
    }
    for (Mark& mark : mold_.marks) mark.element = new_place[mark.element];
    std::erase_if(mold_.marks, [](const Mark& mark) { return mark.element < 0; });
    Elements elements = mesh_.elements.select(parents);
    for (const Piece& piece : pieces_) {
      for (const auto& [label, corners] : piece.marks)
        mold_.marks.push_back({elements.size(), corners, label});
      elements.add(piece.nodes.size() == 2 ? Kind::line : Kind::triangle, mesh_.elements.ids[piece.parent],
                   piece.nodes);
      parents.push_back(piece.parent);
    }
    mesh_.elements = std::move(elements);
    mold_.element_labels = select(mold_.element_labels, parents);
    for (std::vector<Vec3>& vectors : mold_.element_vectors) vectors = select(vectors, parents);
  }

  LabelledMesh& mold_;
  Mesh& mesh_;
  Vec3 point_;
  double size_;
  std::vector<Piece> pieces_;
  std::map<Index, int> first_piece_;  ///< of each element that they replace
  std::map<Edge, std::vector<int>> pieces_on_;
  std::priority_queue<std::pair<double, Edge>> queue_;
};

}  // namespace

void grade_towards(LabelledMesh& mold, Vec3 point, double size) { Grader(mold, point, size).grade(); }

}  // namespace wetout
