#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "solver/parallel/host_halo.hpp"
#include "solver/parallel/reduction.hpp"
#include "src/case/laying.hpp"
#include "src/case/placing.hpp"

namespace wetout {
namespace {

constexpr int most_wells_in_a_port = 1000;

class PortPlacer {
 public:
  PortPlacer(const Communicator& comm, const Case& input, const WholeMold& mold, Model& model)
      : comm_(comm),
        input_(input),
        mold_(mold),
        model_(model),
        subdomain_(model.subdomain),
        mesh_(subdomain_.mesh),
        halo_(comm, IndexMap(comm, subdomain_.owned(), subdomain_.ghosts)),
        labels_(model.subdomain.node_labels) {
    std::ranges::fill(labels_, no_port);
    bound_blocks();
  }

  void place_all() && {
    std::vector<int> order(count(input_.ports));
    std::ranges::iota(order, 0);
    std::ranges::stable_sort(order, std::greater{},
                             [&](int p) { return input_.process.port(p).pressure.highest(); });
    for (const int p : order) place(p);
    if (!input_.runners.empty()) add_runner_ends();
    find_heights();
    model_.subdomain.marks = {};
    if (!input_.process.vents.empty() && !comm_.any(std::ranges::contains(labels_, no_port))) {
      throw InputError(
          input_.ports[input_.process.gates.size()].on.place,
          "every node is on a gate or a vent, so none is left for resin to flow through.\n  Put the vent on "
          "less of the part (on a solid, \"boundary\" is all its faces), or refine the mesh.");
    }
  }

 private:
  /// For each node, 1 if it is the foot of a column that the port lies on.
  using Feet = std::vector<std::uint8_t>;

  /// Consecutive elements lie together, so a port need only look into the few blocks of them that it touches.
  static constexpr Index block_size = 512;

  void bound_blocks() {
    blocks_.resize((mesh_.elements.size() + block_size - 1) / block_size);
#pragma omp parallel for if (blocks_.size() > 100)
    for (Index block = 0; block < count(blocks_); ++block) {
      for (Index e = block * block_size; e < std::min((block + 1) * block_size, mesh_.elements.size()); ++e) {
        for (const Index foot : mesh_.elements.nodes(e)) {
          for (auto [node, end] = model_.columns.nodes_in(Layer::all, foot); node < end; ++node)
            blocks_[block].include(mesh_.points[node]);
        }
      }
    }
  }

  /// Visits, among others, every element that has a column within `reach` of the box.
  template <class Visit>
  void for_each_element_near(const Box& box, double reach, Visit visit) const {
    const Vec3 half = (box.high - box.low) / 2 + Vec3{reach, reach, reach};
    for (Index block = 0; block < count(blocks_) && box.low.x <= box.high.x; ++block) {
      const Box grown{blocks_[block].low - half, blocks_[block].high + half};
      if (grown.distance((box.low + box.high) / 2) > 1e-5 * mold_.bounds.diagonal()) continue;
      for (Index e = block * block_size; e < std::min((block + 1) * block_size, mesh_.elements.size()); ++e)
        visit(e);
    }
  }

  static std::vector<Index> listed(const Feet& feet) {
    const std::string_view flags(reinterpret_cast<const char*>(feet.data()), feet.size());
    std::vector<Index> list;
    for (std::size_t at = flags.find(1); at != std::string_view::npos; at = flags.find(1, at + 1))
      list.push_back(static_cast<Index>(at));
    return list;
  }

  void mark_box(const Box& box, Feet& feet) const {
    for_each_element_near(box, 0, [&](Index e) {
      for (const Index foot : mesh_.elements.nodes(e)) {
        for (auto [node, end] = model_.columns.nodes_in(Layer::all, foot); node < end; ++node)
          feet[foot] |= is_in_box(box, mesh_.points[node], mold_.bounds.diagonal()) ? 1 : 0;
      }
    });
  }

  void place(int p) {
    const CasePort& port = input_.ports[p];
    Feet feet(mesh_.points.size());
    for (const Mark& mark : subdomain_.marks) {
      if (mark.label == p) for_each_node(mesh_.elements, mark, [&](Index foot) { feet[foot] = 1; });
    }
    if (port.on.box && port.on.radius == 0) mark_box(*port.on.box, feet);
    if (port.on.at) place_at_point(p, feet);
    halo_.merge(feet, std::bit_or<std::uint8_t>{});
    if (!port.on.at) widen_lone_nodes(p, feet);

    bool touches = false;
    bool has_own = false;
    for (const Index foot : listed(feet)) {
      touches = true;
      for (auto [node, end] = model_.columns.nodes_in(port.layer, foot); node < end; ++node) {
        if (labels_[node] == no_port) labels_[node] = p;
        has_own = has_own || labels_[node] == p;
      }
    }
    if (comm_.any(has_own)) return;
    touches = comm_.any(touches);
    if (!touches && port.on.box) fail_on_empty_box(port.on, "node", mold_.bounds);
    throw InputError(
        port.on.place,
        input_.port_title(p) +
            (touches ? " lies wholly on other gates or vents. Move or remove it."
                     : " shares no node with any preform or runner. Embed it in the mesh of the part."));
  }

  void find_heights() {
    Process& process = model_.process;
    std::vector<Smallest> bottoms(process.ports());
    for (Index node = 0; node < subdomain_.owned() && process.weight() > 0; ++node) {
      if (labels_[node] != no_port)
        bottoms[labels_[node]] = bottoms[labels_[node]] + Smallest{process.height_of(mesh_.points[node])};
    }
    for (int g = 0; g < count(process.gates); ++g) {
      Port& gate = process.gates[g];
      if (process.weight() > 0) gate.bottom = comm_.combine(bottoms[g]).value;
      if (!input_.ports[g].has_level) gate.level = gate.bottom;
      const double highest = gate.pressure.highest() + process.weight() * (gate.level - gate.bottom);
      if (highest <= process.bag_pressure.value_or(never) * (1 + 1e-9)) continue;
      throw InputError(
          input_.ports[g].place,
          fmt::format(
              "{} would have {:g} Pa, and lift the bag, which has {:g} Pa on it. Lower its pressure{}.",
              input_.port_title(g), highest, process.bag_pressure.value_or(0),
              gate.level > gate.bottom ? " or its pot" : ""));
    }
  }

  [[nodiscard]] Spot spot_among(Vec3 point, bool lines) const {
    return find_spot(comm_, subdomain_, point,
                     [&](Index e) { return (mesh_.elements.kinds[e] == Kind::line) == lines; });
  }

  [[noreturn]] void fail_without_radius(int p, Vec3 point) const {
    throw InputError(
        input_.ports[p].on.place,
        fmt::format("{} is on a single node, at {}, where the fill time would depend on the mesh alone.\n"
                    "  Give it its real size, such as radius = \"3 mm\".",
                    input_.port_title(p), in_words(point)));
  }

  void add_well(int p, const Spot& spot, Feet& feet) {
    const CasePort& port = input_.ports[p];
    const Well& well =
        model_.wells.emplace_back(make_well(comm_, model_, spot, p, port.layer, port.on.radius));
    // It spreads from its own element, and so stays off another wall that is as near.
    std::vector<Mark> parts;
    for_each_element_near({well.centre, well.centre}, well.reach + 1.01 * well.depth, [&](Index e) {
      const CornerSet corners =
          corners_where(mesh_.elements.nodes(e), [&](Index node) { return well.holds(mesh_.points[node]); });
      if (corners != 0) parts.push_back({e, corners});
    });
    Feet reached(feet.size());
    const auto reach = [&](const Mark& part) {
      bool touched = comm_.rank() == spot.rank && part.element == spot.location.element;
      for_each_node(mesh_.elements, part, [&](Index node) { touched = touched || reached[node] != 0; });
      if (touched) for_each_node(mesh_.elements, part, [&](Index node) { feet[node] = reached[node] = 1; });
      return touched;
    };
    while (comm_.any(std::erase_if(parts, reach) > 0)) halo_.merge(reached, std::bit_or<std::uint8_t>{});
  }

  /// Where a round runner touches a preform at a single node, its end is a well.
  void add_runner_ends() {
    Feet on_runner(mesh_.points.size());
    Feet on_preform(mesh_.points.size());
    for (Index e = 0; e < mesh_.elements.size(); ++e) {
      const Section& section = model_.section_of(e);
      for (const Index node : mesh_.elements.nodes(e)) {
        on_runner[node] |= section.channel.is_round ? 1 : 0;
        on_preform[node] |= section.plies.empty() ? 0 : 1;
      }
    }
    halo_.merge(on_runner, std::bit_or<std::uint8_t>{});
    halo_.merge(on_preform, std::bit_or<std::uint8_t>{});
    std::ranges::transform(on_runner, on_preform, on_runner.begin(), std::bit_and<std::uint8_t>{});
    for (const Vec3 point : find_lone_nodes(on_runner, false)) {
      const Channel& channel = model_.sections[spot_among(point, true).section].channel;
      model_.wells.push_back(
          make_well(comm_, model_, spot_among(point, false), no_port, channel.layer, channel.width / 2));
    }
  }

  /// With a radius it is a well in the preform, if there is any there. Without, it is a runner's node, if
  /// there is any.
  void place_at_point(int p, Feet& feet) {
    const Selection& on = input_.ports[p].on;
    const Vec3 at = mold_.ports[p].at;
    const Spot in_preform = spot_among(at, false);
    const Spot on_runner = input_.runners.empty() ? Spot{} : spot_among(at, true);
    const auto is_near = [&](const Spot& spot) {
      return spot.location.distance <= slack_at(input_, model_, spot);
    };
    bool takes_runner = on_runner.location.distance < in_preform.location.distance;
    if (is_near(in_preform) && is_near(on_runner)) takes_runner = on.radius == 0;
    const Spot& spot = takes_runner ? on_runner : in_preform;
    check_on_mesh(input_.port_title(p), on.place, at, spot.location.point, slack_at(input_, model_, spot),
                  mold_.bounds.diagonal());
    if (on.radius > 0 && !takes_runner) return add_well(p, spot, feet);
    if (input_.process.is_gate(p) && !takes_runner) fail_without_radius(p, at);
    if (comm_.rank() == spot.rank)
      feet[mesh_.elements.nodes(spot.location.element)[spot.location.nearest_corner()]] = 1;
  }

  /// Those that share no element with another of the port's, and that no runner leads resin away from.
  [[nodiscard]] std::vector<Vec3> find_lone_nodes(const Feet& feet, bool runners_count = true) const {
    const std::vector<Index> list = listed(feet);
    Box round_them;
    for (const Index foot : list) round_them.include(mesh_.points[foot]);
    Feet has_company(feet.size());
    for_each_element_near(round_them, 0, [&](Index e) {
      const std::span<const Index> nodes = mesh_.elements.nodes(e);
      for (const Index node : nodes) {
        const auto is_company = [&](Index other) { return other != node && feet[other] != 0; };
        if (feet[node] != 0 && (nodes.size() == 2 ? runners_count : std::ranges::any_of(nodes, is_company)))
          has_company[node] = 1;
      }
    });
    halo_.merge(has_company, std::bit_or<std::uint8_t>{});
    std::vector<Vec3> lone;
    for (const Index node : list) {
      if (node < subdomain_.owned() && has_company[node] == 0) lone.push_back(mesh_.points[node]);
    }
    lone = comm_.concatenate(lone);
    std::ranges::sort(lone, {}, [](Vec3 point) { return std::tuple(point.x, point.y, point.z); });
    return lone;
  }

  void widen_lone_nodes(int p, Feet& feet) {
    const Selection& on = input_.ports[p].on;
    const std::vector<Vec3> lone =
        on.box || mold_.ports[p].has_nodes ? find_lone_nodes(feet) : std::vector<Vec3>{};
    if (on.radius == 0) {
      if (input_.process.is_gate(p) && !lone.empty()) fail_without_radius(p, lone.front());
      return;
    }
    if (lone.empty() && comm_.any(std::ranges::contains(feet, 1))) {
      throw InputError(
          on.radius_place,
          input_.port_title(p) +
              " has no single node on a preform, so the mesh gives its size. Remove \"radius\".");
    }
    if (count(lone) > most_wells_in_a_port) {
      throw InputError(on.place, fmt::format("{} has {} single nodes, and the limit is {}.",
                                             input_.port_title(p), lone.size(), most_wells_in_a_port));
    }
    for (const Vec3 point : lone) add_well(p, spot_among(point, false), feet);
  }

  const Communicator& comm_;
  const Case& input_;
  const WholeMold& mold_;
  Model& model_;
  const Subdomain& subdomain_;
  const Mesh& mesh_;
  HostHalo halo_;
  std::vector<int>& labels_;
  std::vector<Box> blocks_;
};

}  // namespace

void place_ports(const Communicator& comm, const Case& input, const WholeMold& mold, Model& model) {
  PortPlacer(comm, input, mold, model).place_all();
}

}  // namespace wetout
