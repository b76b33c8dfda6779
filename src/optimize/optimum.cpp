#include "src/optimize/optimum.hpp"

#include <fmt/format.h>

#include "mesh/nearest.hpp"
#include "src/optimize/new_case.hpp"
#include "src/optimize/search.hpp"

namespace wetout::optimize {
namespace {

/// The case as if the runners that open or close were not there.
Case without_switching_runners(const Case& input) {
  Case rest = input;
  rest.runners.clear();
  rest.process.runners.clear();
  for (int r = 0; r < count(input.runners); ++r) {
    if (!input.process.runners[r].valve.is_fixed()) continue;
    rest.runners.push_back(input.runners[r]);
    rest.process.runners.push_back(input.process.runners[r]);
  }
  return rest;
}

/// A search sees a simpler mold than the real one. Where there are several ways to simplify it, each gets a
/// search, and the real fills decide among all their sets.
class Optimizer {
 public:
  Optimizer(const Communicator& comm, Executor& exec, const Case& input, const Mesh& mesh,
            const Request& request)
      : comm_(comm), exec_(exec), input_(input), mesh_(mesh), request_(request) {}

  Optimum run() && {
    const bool is_for_air = request_.objective == Objective::air;
    search_in(input_, is_for_air);
    if (is_for_air || (input_.process.has_air() && !optimum_.best.result.fill_time))
      search_in(input_, !is_for_air);
    if (input_.process.runners_switch() && !input_.preforms.empty()) {
      try {
        search_in(without_switching_runners(input_), is_for_air);
      } catch (const InputError&) {  // the mold falls apart without them, so they must be meant to be open
      }
    }
    if (input_.process.weight() > 0) follow_gravity();
    optimum_.ready = with_ports(input_, request_, optimum_.best.gates, optimum_.best.vents).understood;
    return std::move(optimum_);
  }

 private:
  void search_in(const Case& simplified, bool minds_air) {
    std::unique_ptr<GateMold> mold;
    comm_.fail_together([&] { mold = std::make_unique<GateMold>(simplified, mesh_, request_, exec_); });
    Responses responses(comm_, exec_, *mold, minds_air ? 1000 : 4000);
    const bool has_pumps = ranks_as_pumps(input_, request_);
    const Ranking ranking(
        responses, has_pumps,
        minds_air ? std::optional(AirForecast(responses, mold->vents, request_.vents)) : std::nullopt);
    // The forecast of a fill's time on a shell is nearly exact, and the others are only hints.
    const Shortlist wanted =
        minds_air ? Shortlist{12, 0.08} : Shortlist{has_pumps || mold->model.has_solids ? 6 : 3, 0.03};
    const std::vector<GateSet> sets = search(responses, ranking, request_.gates, wanted);
    if (sets.empty()) {
      throw InputError(
          fmt::format("{} gates of {:g} mm in radius do not fit where they are allowed. Ask for fewer, or a "
                      "smaller --radius.",
                      request_.gates, 1e3 * request_.radius));
    }
    std::vector<std::vector<Vec3>> places;
    for (const GateSet& set : sets) {
      places.emplace_back();
      for (const int site : set) places.back().push_back(responses.sites()[site].point);
    }
    const int winner = confirm_all(places);
    // A map for air needs the search that foresaw it.
    if (!optimum_.map.empty() && (winner < 0 || (request_.objective == Objective::air && !minds_air))) return;
    optimum_.map.clear();
    for (const Ranking::Forecast& forecast : with_one_moved(responses, ranking, sets[winner]))
      optimum_.map.emplace_back(responses.sites()[optimum_.map.size()].point, forecast);
    optimum_.pores = std::accumulate(mold->pores.begin(), mold->pores.end(), 0.0);
    allowed_ = select(mold->model.subdomain.mesh.points, mold->allowed);
    optimum_.searched = std::move(mold->model);
  }

  /// Resin climbs more slowly than it falls, which no forecast knows. Moves all gates up, or else down, for
  /// as long as real fills gain.
  void follow_gravity() {
    const Process& process = input_.process;
    const auto [lowest, highest] =
        std::ranges::minmax(mesh_.points, {}, [&](Vec3 at) { return process.height_of(at); });
    const double height = process.height_of(highest) - process.height_of(lowest);
    if (process.weight() * height < 0.02 * (optimum_.best.result.peak_pressure - process.air_pressure))
      return;
    const PointSearch nodes(allowed_);
    for (const double share : {0.12, -0.12, 0.04, -0.04}) {
      for (int moves = 0; moves < 4; ++moves) {
        std::vector<Vec3> moved;
        for (const Vec3 gate : optimum_.best.gates) {
          const Vec3 at = allowed_[nodes.nearest(gate - share * height * normalized(process.gravity))];
          const bool has_room = std::ranges::none_of(
              moved, [&](Vec3 other) { return norm(other - at) < 2.5 * request_.radius; });
          if (has_room) moved.push_back(at);
        }
        if (count(moved) < request_.gates || confirm_all({moved}) < 0) break;
      }
    }
  }

  /// Shares the fills out. Returns which of the sets is now the best of all, or -1.
  int confirm_all(std::vector<std::vector<Vec3>> sets) {
    std::vector<Trial> trials(sets.size());
    comm_.fail_together([&] {
      for (int set = comm_.rank(); set < count(sets); set += comm_.size()) {
        std::ranges::sort(sets[set], {}, [](Vec3 point) { return std::tuple(point.x, point.y, point.z); });
        trials[set] = confirm(input_, mesh_, request_, exec_, sets[set]);
      }
    });
    const int before = count(optimum_.trials);
    for (int set = 0; set < count(sets); ++set) {
      comm_.broadcast(trials[set].gates, set % comm_.size());
      comm_.broadcast(trials[set].vents, set % comm_.size());
      trials[set].result = comm_.value_of(set % comm_.size(), trials[set].result);
      optimum_.trials.push_back(trials[set]);
    }
    const Trial& best = best_of(optimum_.trials, request_.objective);
    optimum_.best = best;
    return std::max(static_cast<int>(&best - optimum_.trials.data()) - before, -1);
  }

  Communicator comm_;
  Executor& exec_;
  const Case& input_;
  const Mesh& mesh_;
  const Request& request_;
  std::vector<Vec3> allowed_;
  Optimum optimum_;
};

}  // namespace

void check_request(const Case& input, const Request& request) {
  const Process& process = input.process;
  const Port& gate = process.gates.front();
  const auto refuse_if = [](bool is_wrong, const char* option, const std::string& message) {
    if (is_wrong) throw InputError(option, message);
  };
  refuse_if(request.objective == Objective::pressure && !gate.flow_rate, "--for pressure",
            "the first gate's pressure is given. Give it a flow_rate, or use --for time: the quickest gates "
            "also need the "
            "least pressure for any one time.");
  refuse_if(request.objective == Objective::time && gate.pressure.highest() >= quantities::pressure.most,
            "--for time",
            "a pump with no limit takes the same time from anywhere. Give the first gate a pressure, or use "
            "--for pressure.");
  refuse_if(request.objective == Objective::air && !process.has_air(), "--for air",
            "the mold is under a full vacuum, so no air is trapped. Give the vents their real pressure.");
  refuse_if(request.keeps_vents && process.vents.empty(), "--keep-vents", "the case has no [[vent]].");
  for (const Runner& runner : process.runners) {
    const bool awaits_vent =
        runner.valve.open.cause == Trigger::Cause::wet || runner.valve.close.cause == Trigger::Cause::wet;
    refuse_if(
        awaits_vent && !request.keeps_vents, "optimize",
        fmt::format("runner \"{}\" waits for one of the case's vents. Give --keep-vents.", runner.name));
  }
}

Optimum find_optimum(const Communicator& comm, Executor& exec, const Case& input, const Mesh& mesh,
                     const Request& request) {
  return Optimizer(comm, exec, input, mesh, request).run();
}

}  // namespace wetout::optimize
