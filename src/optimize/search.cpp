#include "src/optimize/search.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

namespace wetout::optimize {
namespace {

/// Chooses the nodes at which responses are worth their solves.
class Scout {
 public:
  explicit Scout(Responses& responses) : responses_(responses), mold_(responses.mold()) {
    // A race-track may be one element wide and still the best place, so its nodes are looked at apart.
    std::vector<double> spreads;
    for (const Index foot : mold_.allowed) {
      const auto [begin, end] = mold_.model.columns.nodes_in(mold_.layer, foot);
      spreads.push_back(std::max(mold_.spread_of(begin), mold_.spread_of(end - 1)));
    }
    std::vector<double> sorted = spreads;
    std::nth_element(sorted.begin(), sorted.begin() + count(sorted) / 2, sorted.end());
    for (Index k = 0; k < count(spreads); ++k)
      kinds_[spreads[k] > 4 * sorted[sorted.size() / 2] ? 1 : 0].nodes.push_back(mold_.allowed[k]);
  }

  /// Returns how far a node may still be from the nearest site.
  double cover(int sites) {
    pick(kinds_[1], kinds_[1].nodes, sites / 4, 0);
    return pick(kinds_[0], kinds_[0].nodes, sites, 0);
  }

  void surround(Vec3 centre, double reach, double spacing, int most) {
    for (Kind& kind : kinds_) {
      std::vector<Index> near;
      std::ranges::copy_if(kind.nodes, std::back_inserter(near),
                           [&](Index node) { return norm(mold_.point(node) - centre) <= reach; });
      pick(kind, near, most, spacing);
    }
  }

  /// Collective.
  void solve() { responses_.add(std::exchange(pending_, {})); }

 private:
  struct Kind {
    std::vector<Index> nodes;
    std::vector<Vec3> sites;
  };

  /// Each time the node that is furthest from all sites of its kind.
  double pick(Kind& kind, const std::vector<Index>& among, int most, double closest) {
    const std::vector<Vec3> points = select(mold_.model.subdomain.mesh.points, among);
    std::vector<double> squares(among.size(), never);
    const auto note = [&](Vec3 site) {
      for (Index k = 0; k < count(points); ++k)
        squares[k] = std::min(squares[k], dot(points[k] - site, points[k] - site));
    };
    std::ranges::for_each(kind.sites, note);
    for (int picked = 0; !among.empty(); ++picked) {
      const auto furthest = std::ranges::max_element(squares);
      if (picked == most || *furthest <= closest * closest) return std::sqrt(*furthest);
      pending_.push_back(among[furthest - squares.begin()]);
      note(kind.sites.emplace_back(mold_.point(pending_.back())));
    }
    return 0;
  }

  Responses& responses_;
  const GateMold& mold_;
  std::array<Kind, 2> kinds_;
  std::vector<Index> pending_;
};

/// The cost is that of the last point to fill, so it has ridges along which no single gate's move gains.
/// Simulated annealing gets along them.
class Annealer {
 public:
  Annealer(const Responses& responses, const Ranking& ranking)
      : sites_(responses.sites()), ranking_(ranking) {}

  void adopt_sites() {
    std::vector<int> all(sites_.size());
    std::ranges::iota(all, 0);
    nearest_.clear();
    for (const Responses::Site& site : sites_) {
      const auto end = all.begin() + std::min(count(all), 13);
      std::ranges::partial_sort(
          all, end, {}, [&](int other) { return std::pair(norm(sites_[other].point - site.point), other); });
      nearest_.emplace_back(all.begin(), end);
    }
  }

  /// Gates that do not touch, as far as there is room.
  GateSet at_random(int gates) {
    GateSet chosen;
    for (int tries = 0; count(chosen) < gates; ++tries) {
      chosen.push_back(below(count(sites_)));
      if (tries < 50 * gates && ranking_(chosen, 0).effort == never) chosen.pop_back();
    }
    return chosen;
  }

  /// @param heat  the relative loss that it accepts at first
  void anneal(GateSet gates, int steps, double heat) {
    double cost = ranking_(gates).cost();
    keep(gates, cost);
    for (int step = 0; step < steps; ++step) {
      GateSet moved = gates;
      for (int moves = 1 + below(3) / 2; moves > 0; --moves) {
        int& gate = moved[below(count(moved))];
        gate = below(10) == 0 ? below(count(sites_)) : nearest_[gate][below(count(nearest_[gate]))];
      }
      const double chance = (below(1 << 20) + 1.0) / (1 << 20);
      const double accepted = cost * std::pow(chance, -heat * std::pow(0.01, 1.0 * step / steps));
      const double found = ranking_(moved, accepted).cost();
      if (found >= accepted) continue;
      gates = moved;
      cost = found;
      keep(gates, cost);
    }
  }

  /// The best that have some gate further than `apart` from all of each better one's.
  [[nodiscard]] std::vector<GateSet> leaders(int wanted, double apart) const {
    std::vector<std::pair<double, GateSet>> ranked;
    for (const auto& [gates, cost] : found_) ranked.emplace_back(cost, gates);
    std::ranges::sort(ranked);
    std::vector<GateSet> chosen;
    for (const auto& entry : ranked) {
      const auto is_like = [&](const GateSet& better) {
        return std::ranges::all_of(entry.second, [&](int a) {
          return std::ranges::any_of(better,
                                     [&](int b) { return norm(sites_[a].point - sites_[b].point) <= apart; });
        });
      };
      if (count(chosen) < wanted && std::ranges::none_of(chosen, is_like)) chosen.push_back(entry.second);
    }
    return chosen;
  }

 private:
  int below(int end) { return static_cast<int>(random_() % end); }

  void keep(GateSet gates, double cost) {
    std::ranges::sort(gates);
    if (cost < never) found_.emplace(std::move(gates), cost);
  }

  const std::vector<Responses::Site>& sites_;
  const Ranking& ranking_;
  std::vector<std::vector<int>> nearest_;
  std::map<GateSet, double> found_;
  std::mt19937 random_{1};  // runs are to repeat
};

}  // namespace

std::vector<GateSet> search(Responses& responses, const Ranking& ranking, int gates, Shortlist wanted) {
  const double size = responses.mold().model.subdomain.mesh.bounds().diagonal();
  Scout scout(responses);
  Annealer annealer(responses, ranking);
  const double spacing = scout.cover(std::max(128, 16 * gates));
  scout.solve();
  annealer.adopt_sites();
  for (int start = 0; start < std::clamp(48 / gates, 3, 16); ++start)
    annealer.anneal(annealer.at_random(gates), 1000 * gates, 0.1);

  const double first_reach = std::max(1.5 * spacing, 0.02 * size);
  for (int round = 0; first_reach * std::pow(0.62, round) > 0.003 * size; ++round) {
    const double reach = first_reach * std::pow(0.62, round);
    const std::vector<GateSet> leaders = annealer.leaders(
        round < 2 ? std::clamp(9 / gates, 1, 4) : std::clamp(3 / gates, 1, 2), 2 * first_reach);
    for (const GateSet& leader : leaders) {
      for (const int site : leader) scout.surround(responses.sites()[site].point, reach, 0.55 * reach, 10);
    }
    // The best may lie some way along a narrow valley.
    for (const int site : leaders.empty() || reach > 0.02 * size ? GateSet{} : leaders.front())
      scout.surround(responses.sites()[site].point, 0.03 * size, 0.55 * reach, 1 + 8 / gates);
    scout.solve();
    annealer.adopt_sites();
    for (const GateSet& leader : leaders) annealer.anneal(leader, 1000 * gates, 0.3 * reach / size);
  }
  return annealer.leaders(wanted.sets, wanted.apart * size);
}

std::vector<Ranking::Forecast> with_one_moved(const Responses& responses, const Ranking& ranking,
                                              const GateSet& gates) {
  std::vector<Ranking::Forecast> best(responses.sites().size());
  for (int site = 0; site < count(best); ++site) {
    for (int g = 0; g < count(gates); ++g) {
      GateSet moved = gates;
      moved[g] = site;
      best[site] = std::ranges::min(best[site], ranking(moved), {}, &Ranking::Forecast::cost);
    }
  }
  return best;
}

}  // namespace wetout::optimize
