#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "mesh/boundary.hpp"
#include "mesh/own_elements.hpp"
#include "src/case/groups.hpp"
#include "src/case/laying.hpp"

namespace wetout {
namespace {

/// Lays one runner after another. A later one replaces an earlier one where they share an edge or face.
class RunnerLayer {
 public:
  explicit RunnerLayer(Laying& laying)
      : laying_(laying), mesh_(laying.mesh), hosts_(find_hosts(laying)), around_(mesh_, hosts_) {}

  void lay(const CaseRunner& runner, std::vector<std::pair<Vec3, Vec3>>& snapped) {
    runner_ = &runner;
    user_ = fmt::format("runner \"{}\"", runner.name);
    sections_.clear();
    if (!runner.on.points.empty()) {
      const std::vector<std::vector<Index>> legs = follow_points(laying_, hosts_, runner.on, user_);
      snapped.emplace_back(runner.on.points.front(), mesh_.points[legs.front().front()]);
      for (int k = 0; k < count(legs); ++k) {
        const double share = straightness(mesh_, legs[k]);
        for (int i = 1; i < count(legs[k]); ++i) add_line(legs[k][i - 1], legs[k][i], implied, share);
        snapped.emplace_back(runner.on.points[k + 1], mesh_.points[legs[k].back()]);
      }
    }
    if (runner.on.box) add_spanned(runner.on);
    for (const std::string& name : runner.on.groups) add_group(name);
    if (runner.on.groups.empty() && !runner.on.box && runner.on.points.empty()) add_all_lines();
    if (sections_.empty()) {
      if (runner.on.box) fail_on_empty_box(runner.on, "edge", mesh_.bounds());
      fail("has no edge of the mesh to lie on. Give it a group of lines, or of nodes that are neighbours.");
    }
  }

 private:
  /// What a runner can follow: the preforms or, with none, the whole mesh.
  static std::vector<Index> find_hosts(const Laying& laying) {
    std::vector<Index> hosts = laying.carrying();
    for (Index e = 0; e < laying.mesh.elements.size() && laying.input.preforms.empty(); ++e) {
      if (laying.mesh.elements.dimension(e) == laying.mesh.dimension()) hosts.push_back(e);
    }
    return hosts;
  }

  [[nodiscard]] int number() const { return static_cast<int>(runner_ - laying_.input.runners.data()); }

  [[noreturn]] void fail(const std::string& message) const {
    throw InputError(runner_->on.place, user_ + " " + message);
  }

  void add_all_lines() {
    if (mesh_.dimension() > 1) fail(R"(needs a place: "on" a group, in a "box", or along "points".)");
    for (const Index e : own_elements(mesh_))
      add_line(mesh_.elements.nodes(e)[0], mesh_.elements.nodes(e)[1], mesh_.elements.ids[e]);
  }

  void add_group(const std::string& name) {
    Selection alone;
    alone.groups = {name};
    alone.place = runner_->on.place;
    if (is_boundary(mesh_, name)) return add_spanned(alone);
    const std::vector<Index> elements =
        find_elements(mesh_, laying_.input.mesh.name, name, user_, alone.place, 0,
                      runner_->gap > 0 && mesh_.dimension() == 3 ? 2 : 1);
    // Of a set that mixes dimensions, only the lowest can be meant.
    const auto dimension_of = [&](Index e) { return mesh_.elements.dimension(e); };
    const int dimension =
        dimension_of(std::ranges::min(elements, {}, [&](Index e) { return (dimension_of(e) + 3) % 4; }));
    if (dimension == 0) return add_spanned(alone);
    for (const Index e : elements) {
      if (dimension_of(e) != dimension) continue;
      const std::vector<Index> nodes(mesh_.elements.nodes(e).begin(), mesh_.elements.nodes(e).end());
      if (dimension == 1) {
        add_line_of_file(nodes[0], nodes[1], mesh_.elements.ids[e]);
      } else if (dimension == 2 && runner_->gap > 0 && mesh_.dimension() == 3) {
        add_sheet(nodes, mesh_.elements.ids[e]);
      } else {
        fail(fmt::format("is on \"{}\", which is {}. It needs lines or nodes{}.", name,
                         dimension == 2 ? "shells" : "solids",
                         runner_->gap > 0 ? ", or faces of solids" : ""));
      }
    }
  }

  /// The edges or, for a gap beside solids, the free faces that a selection spans.
  void add_spanned(const Selection& on) {
    bool has_nodes = false;
    std::set<std::pair<Index, Index>> lines;
    std::set<Index> ends;
    for (const Mark& mark : marks_of(laying_, hosts_, on, user_, has_nodes)) {
      const Kind kind = mesh_.elements.kinds[mark.element];
      const std::vector<Index> nodes(mesh_.elements.nodes(mark.element).begin(),
                                     mesh_.elements.nodes(mark.element).end());
      if (const Elements face = faces_of(mesh_.elements, {&mark, 1}); face.size() > 0) {
        if (runner_->gap == 0)
          fail("covers faces of solids, and a round one needs a line. Narrow it down, or give it a \"gap\".");
        add_sheet(face.corners, implied);
        continue;
      }
      for (const auto& [a, b] : edges_of(kind)) {
        if (!has_corner(mark.corners, a) || !has_corner(mark.corners, b)) continue;
        lines.insert(std::minmax(nodes[a], nodes[b]));
        ends.insert({nodes[a], nodes[b]});
      }
    }
    if (count(lines) > 1.3 * count(ends))
      fail("takes in more than one row of nodes, and would be a grid of channels. Narrow it down to a line.");
    for (const auto& [a, b] : lines) add_line(a, b, implied);
  }

  /// A line that lies along several edges of the preform is open to all their nodes.
  void add_line_of_file(Index a, Index b, Id id) {
    const bool spans_several =
        a != b && !around_.of(a).empty() && !around_.of(b).empty() &&
        std::ranges::find_first_of(around_.of(a), around_.of(b)) == around_.of(a).end();
    const std::vector<Index> path = spans_several && !laying_.input.preforms.empty()
                                        ? follow_edges(mesh_, around_, a, b)
                                        : std::vector<Index>{};
    double longest = 0;
    double furthest = 0;
    for (int k = 1; k < count(path); ++k) {
      longest = std::max(longest, norm(mesh_.points[path[k]] - mesh_.points[path[k - 1]]));
      furthest = std::max(furthest, norm(projected(mesh_.points[path[k]] - mesh_.points[a],
                                                   normalized(mesh_.points[b] - mesh_.points[a]))));
    }
    if (path.empty() || !(furthest <= longest)) return add_line(a, b, id);
    for (int k = 1; k < count(path); ++k) add_line(path[k - 1], path[k], id, straightness(mesh_, path));
  }

  /// The thickness of the thickest shell that has this edge.
  [[nodiscard]] double depth_beside(Index a, Index b) const {
    double depth = 0;
    for (const Index e : around_.of(a)) {
      if (mesh_.elements.dimension(e) != 2 || laying_.labels[e] == no_section ||
          !std::ranges::contains(mesh_.elements.nodes(e), b))
        continue;
      depth = std::max(depth, laying_.sections[laying_.labels[e]].thickness());
    }
    if (depth > 0) return depth;
    throw InputError(
        runner_->place,
        fmt::format("{} has no shell beside it at {} to take its depth from. Give it a \"depth\".", user_,
                    in_words(mesh_.points[a])));
  }

  void add_line(Index a, Index b, Id id, double straightness = 1) {
    if (a == b) return;
    const double depth = runner_->gap == 0 || runner_->depth > 0 ? runner_->depth : depth_beside(a, b);
    const auto [entry, is_new] = sections_.try_emplace({depth, straightness});
    if (is_new) {
      Section section;
      section.channel =
          runner_->gap > 0 ? Channel::rectangular(runner_->gap, depth) : Channel::round(runner_->diameter);
      section.channel.straightness = straightness;
      section.channel.runner = number();
      section.channel.layer = runner_->layer;
      entry->second = laying_.add_section(section);
    }
    add_element({a, b}, id, entry->second);
  }

  /// A gap between a solid's face and the mold is a shell with nothing in it.
  void add_sheet(const std::vector<Index>& nodes, Id id) {
    if (runner_->depth > 0) fail("is on faces, whose size the mesh gives. Remove \"depth\".");
    if (!laying_.input.process.runners[number()].valve.is_fixed())
      fail(R"(is on faces, and only a runner along lines can switch. Remove "open" and "close".)");
    const auto [entry, is_new] = sections_.try_emplace({0, 0});
    if (is_new) {
      const double k = runner_->gap * runner_->gap / 12;
      Fabric open;
      open.permeability = {k, k, k};
      open.porosity = 1;
      open.thickness = runner_->gap;
      open.name = runner_->fabric_name;
      entry->second = laying_.add_section({.plies = {open}});
    }
    add_element(nodes, id, entry->second);
  }

  /// Elements of the file that it lies on stay as they are, and so do groups. A hose and a gap can share an
  /// edge.
  void add_element(const std::vector<Index>& nodes, Id id, int section) {
    std::vector<Index> key = nodes;
    std::ranges::sort(key);
    key.erase(std::unique(key.begin(), key.end()), key.end());
    if (nodes.size() > 2 && key.size() < 3) return;  // a collapsed face
    key.push_back(runner_->gap > 0 ? -1 : -2);
    const auto [entry, is_new] = made_.try_emplace(key, mesh_.elements.size());
    if (is_new) {
      mesh_.elements.add(std::array{Kind::line, Kind::triangle, Kind::quad}[nodes.size() - 2], id, nodes);
      laying_.labels.push_back(section);
    }
    laying_.labels[entry->second] = section;
  }

  Laying& laying_;
  Mesh& mesh_;
  std::vector<Index> hosts_;
  NodeElements around_;
  std::map<std::vector<Index>, Index> made_;
  const CaseRunner* runner_ = nullptr;
  std::string user_;
  std::map<std::pair<double, double>, int> sections_;  ///< of this runner, by depth and straightness
};

}  // namespace

std::vector<std::pair<Vec3, Vec3>> lay_runners(Laying& laying) {
  std::vector<std::pair<Vec3, Vec3>> snapped;
  if (laying.input.runners.empty()) return snapped;
  RunnerLayer layer(laying);
  for (const CaseRunner& runner : laying.input.runners) layer.lay(runner, snapped);
  return snapped;
}

}  // namespace wetout
