#include "src/bench/workload.hpp"

#include <fmt/format.h>

#include <map>
#include <utility>

#include "postprocess/account_json.hpp"
#include "solver/parallel/host_share.hpp"
#include "solver/parallel/stopwatch.hpp"
#include "src/bench/siblings.hpp"
#include "src/bench/timed_fill.hpp"

namespace wetout {
namespace {

constexpr double largest_standard_size = 1024 * smallest_standard_size;
/// A fill ends on a tight solve, and the one-solve time is exact.
constexpr double fill_time_tolerance = 1e-3;

/// 1, 2, 4 and so on, and last the number itself.
std::vector<int> doublings(int least, int most) {
  std::vector<int> counts;
  for (int n = 1; n < most; n *= 2) {
    if (n >= least) counts.push_back(n);
  }
  counts.push_back(most);
  return counts;
}

Json describe(const Trial& trial, const TimedFill& fill, double one_solve_time) {
  const std::vector<Plan::Rank> workers = fill.plan.workers();
  const double median = fill.seconds[(fill.seconds.size() - 1) / 2];
  const int copies = trial.is_independent ? count(workers) : 1;
  Json account = fill.spent;
  account["imbalance"] = fill.imbalance;
  return {{"mold", standard_mold_names[static_cast<std::size_t>(trial.mold)]},
          {"version", workload_version},
          {"nodes", fill.nodes},
          {"series", Json::array()},
          {"plan",
           {{"name", fill.plan.kind()},
            {"ranks", count(workers) / copies},
            {"threads", workers.back().has_gpu() ? 1 : workers.back().threads},
            {"gpus", std::min(fill.plan.gpu_ranks(), count(workers) / copies)},
            {"hosts", trial.is_independent ? 1 : fill.plan.hosts()},
            {"halo", halo_route_names[std::to_underlying(fill.plan.halo)]},
            {"smt", trial.on_siblings},
            {"text", fill.plan.text()}}},
          {"copies", copies},
          {"seconds",
           {{"median", median},
            {"low", fill.seconds.front()},
            {"high", fill.seconds.back()},
            {"samples", fill.seconds.size()}}},
          {"nodes_a_second", copies * static_cast<double>(fill.nodes) / median},
          {"fills_an_hour", copies * 3600 / median},
          {"fill_time", fill.fill_time},
          {"verified", std::abs(fill.fill_time / one_solve_time - 1) < fill_time_tolerance},
          {"steps", fill.steps},
          {"iterations", fill.iterations},
          {"account", account}};
}

/// Runs the series, each within its part of the time. What one leaves over goes to the next.
class Workload {
 public:
  Workload(const Communicator& world, const WorkloadOptions& options)
      : world_(world),
        options_(options),
        main_plan_(choose_plan(world, options.plan, std::numeric_limits<GlobalIndex>::max())) {
    constexpr double fewest_nodes_for_a_rank = 4000;
    sweep_size_ = (options.is_quick ? 1 : 4) * smallest_standard_size;
    while (!options.is_quick && sweep_size_ < fewest_nodes_for_a_rank * world.size()) sweep_size_ *= 4;
    if (!options.sizes.empty()) sweep_size_ = options.sizes.front();
  }

  Json run() && {
    using Series = void (Workload::*)();
    const std::map<std::string, std::pair<double, Series>> parts{{"independent", {1, &Workload::independent}},
                                                                 {"ranks", {4, &Workload::strong_scaling}},
                                                                 {"threads", {2, &Workload::threads}},
                                                                 {"weak", {2, &Workload::weak_scaling}},
                                                                 {"plan", {3, &Workload::plans}},
                                                                 {"size", {6, &Workload::sizes}}};
    double whole = 0;
    for (const std::string& name : options_.series) whole += parts.at(name).first;
    for (const std::string& name : options_.series) {
      deadline_ += options_.seconds * parts.at(name).first / whole;
      series_ = name;
      (this->*parts.at(name).second)();
    }
    return fills_;
  }

 private:
  [[nodiscard]] double seconds_left() const { return world_.value_of(0, deadline_ - watch_.seconds()); }

  [[nodiscard]] Plan plan_of(PlanRequest request) const {
    if (!request.halo) request.halo = options_.plan.halo;
    return choose_plan(world_, request, std::numeric_limits<GlobalIndex>::max());
  }

  [[nodiscard]] Plan on_cpu(int ranks, int threads) const {
    const int idle = world_.size() - ranks;
    return plan_of(
        {.ranks = fmt::format("{}*cpu:{}{}", ranks, threads, idle > 0 ? fmt::format(",{}*idle", idle) : "")});
  }

  /// What scaling is measured in: GPUs where there are several, and else ranks of one thread.
  [[nodiscard]] std::vector<Plan> ever_more_ranks() const {
    std::vector<Plan> plans;
    const int gpus = main_plan_.gpu_ranks();
    for (const int used : gpus > 1 ? doublings(1, gpus) : std::vector<int>{}) {
      Plan& plan = plans.emplace_back(main_plan_);
      for (int left = used; Plan::Rank& rank : plan.ranks)
        rank.share = rank.has_gpu() && left-- > 0 ? rank.share : 0;
    }
    for (const int ranks : gpus > 1 ? std::vector<int>{} : doublings(world_.size() / 16, world_.size()))
      plans.push_back(on_cpu(ranks, 1));
    return plans;
  }

  /// A GPU is not kept busy by less.
  [[nodiscard]] double grown_for(const Plan& plan, double size) const {
    return plan.gpu_ranks() > 0 && options_.sizes.empty() ? 16 * size : size;
  }

  /// Returns the seconds that it took, or took before: a point that two series share is measured once.
  /// @param to_come  how many points share the time that is left
  double measure(const Trial& trial, int to_come) {
    const std::string key =
        fmt::format("{} {} {} {} {} {}", static_cast<int>(trial.mold), trial.size, trial.plan.text(),
                    static_cast<int>(trial.plan.halo), trial.is_independent, trial.on_siblings);
    const auto [known, is_new] = known_.try_emplace(key, count(known_), 0.0);
    if (is_new) {
      const Stopwatch watch;
      double& expected = one_solve_times_[{trial.mold, trial.size}];
      const TimedFill fill =
          time_fill(world_, trial, options_.is_quick ? 3 : 5, seconds_left() / to_come, expected);
      known->second.second = world_.value_of(0, watch.seconds() * 2.5 / (count(fill.seconds) + 0.5));
      if (world_.is_root()) {
        fills_.push_back(describe(trial, fill, expected));
        fmt::print(stderr, "  {}: {} of {} nodes on {}, {:.3g} s\n", series_,
                   standard_mold_names[static_cast<std::size_t>(trial.mold)], fill.nodes, fill.plan.text(),
                   fill.seconds[(fill.seconds.size() - 1) / 2]);
      }
    }
    if (world_.is_root()) fills_[known->second.first]["series"].push_back(series_);
    return known->second.second;
  }

  /// A quick sweep has only its ends.
  void sweep(std::vector<Trial> trials) {
    if (options_.is_quick && trials.size() > 2) trials.erase(trials.begin() + 1, trials.end() - 1);
    measure_all(trials);
  }

  void measure_all(const std::vector<Trial>& trials) {
    for (int left = count(trials); const Trial& trial : trials) measure(trial, left--);
  }

  void independent() {
    std::vector<Trial> trials{{.plan = on_cpu(world_.size(), 1), .is_independent = true}};
    if (main_plan_.gpu_ranks() > 0) trials.push_back({.plan = plan_of({}), .is_independent = true});
    measure_all(trials);
  }

  void strong_scaling() {
    std::vector<Trial> trials;
    for (const Plan& plan : ever_more_ranks())
      trials.push_back({.size = grown_for(plan, sweep_size_), .plan = plan});
    sweep(trials);
  }

  void weak_scaling() {
    std::vector<Trial> trials;
    for (const Plan& plan : ever_more_ranks())
      trials.push_back({.size = grown_for(plan, smallest_standard_size / (options_.is_quick ? 8 : 2)) *
                                count(plan.workers()),
                        .plan = plan});
    sweep(trials);
  }

  void threads() {
    const int all = world_.value_of(0, share_host(world_).cores);
    std::optional<SiblingsOff> confined(std::in_place);
    const int cores = std::min(all, world_.value_of(0, confined->cores()));
    std::vector<Trial> trials;
    for (const int threads : doublings(1, cores))
      trials.push_back({.size = sweep_size_, .plan = on_cpu(1, threads)});
    sweep(trials);
    confined.reset();
    if (all > cores) measure({.size = sweep_size_, .plan = on_cpu(1, all), .on_siblings = true}, 1);
  }

  void plans() {
    std::vector<Plan> plans{main_plan_};
    const bool is_open = options_.plan.device == Device::automatic && options_.plan.ranks.empty();
    if (is_open && main_plan_.gpu_ranks() > 0) plans.push_back(plan_of({Device::cpu}));
    // A GPU's rank beside one that has the host's other cores.
    const int others = world_.size() - main_plan_.gpu_ranks();
    if (is_open && main_plan_.gpu_ranks() > 0 && others > 0 && !options_.is_quick)
      plans.push_back(plan_of({Device::hybrid}));
    std::vector<Trial> trials;
    for (const Plan& plan : plans) {
      trials.push_back({.size = sweep_size_, .plan = plan});
      if (plan.workers().size() == 1 || options_.plan.halo ||
          (is_open && plan.kind() == std::string_view("hybrid")))
        continue;
      for (const HaloRoute route :
           {HaloRoute::blocking, HaloRoute::mapped, HaloRoute::pinned, HaloRoute::device}) {
        const bool is_for_gpus = route == HaloRoute::pinned || route == HaloRoute::device;
        if (route == plan.halo || (is_for_gpus && plan.gpu_ranks() == 0) ||
            (route == HaloRoute::device && !mpi_takes_device_memory()))
          continue;
        trials.push_back(trials.back());
        trials.back().plan.halo = route;
      }
    }
    measure_all(trials);
  }

  /// The molds grow in turn until the time is up.
  void sizes() {
    constexpr std::array molds{StandardMold::shell, StandardMold::laminate};
    for (const double size : options_.sizes)
      measure_all({{molds[0], size, main_plan_}, {molds[1], size, main_plan_}});
    std::array<double, 2> last{};
    for (double size = smallest_standard_size; options_.sizes.empty() && size <= largest_standard_size;
         size *= 4) {
      for (std::size_t k = 0; k < molds.size(); ++k) {
        const bool fits = last[k] == 0 || (k + 3.5) * last[k] < seconds_left();
        last[k] = fits ? measure({molds[k], size, main_plan_}, 6) : never;
      }
    }
  }

  const Communicator& world_;
  const WorkloadOptions& options_;
  Plan main_plan_;
  double sweep_size_ = 0;
  Stopwatch watch_;
  double deadline_ = 0;
  std::string series_;
  Json fills_ = Json::array();
  std::map<std::string, std::pair<Index, double>>
      known_;  ///< each point's place, and the least that it takes
  std::map<std::pair<StandardMold, double>, double> one_solve_times_;
};

}  // namespace

Json run_workload(const Communicator& world, const WorkloadOptions& options) {
  return Workload(world, options).run();
}

}  // namespace wetout
