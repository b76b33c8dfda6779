#include "solver/parallel/plan.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <map>
#include <set>

#include "mesh/input_error.hpp"
#include "solver/parallel/host_share.hpp"

namespace wetout {
namespace {

constexpr GlobalIndex fewest_nodes_for_a_gpu = 20'000;
/// More threads than this allows spend longer in meeting than they save.
constexpr GlobalIndex fewest_nodes_for_a_thread = 2'500;

/// What a rank finds round it.
struct Seat {
  HostShare share;
  int threads = 1;  ///< that it has been told to use, or 0
  int gpus = 0, gpu_size = 0;
  std::size_t next_gpu = 0;  ///< stands for the one that is its turn. Numbers would not tell: a launcher may
                             ///< show each its own as 0.
};

struct Survey {
  std::vector<Seat> seats;
  std::string why_no_gpu;  ///< on the root
};

Survey survey(const Communicator& comm, const PlanRequest& request, bool wants_gpus) {
  Seat mine{share_host(comm), request.threads};
  if (mine.threads == 0) mine.threads = mine.share.told_threads;
  const GpuSearch gpus = wants_gpus ? find_gpus() : GpuSearch{{}, "the mesh is too small to gain from a GPU"};
  mine.gpus = count(gpus.addresses);
  if (mine.gpus > 0)
    mine.next_gpu = std::hash<std::string>{}(gpus.addresses[mine.share.position % mine.gpus]);
  if (mine.gpus > 0) mine.gpu_size = gpus.sizes[mine.share.position % mine.gpus];
  Survey found{comm.gather(mine), gpus.why_none.empty() ? "not every host has a GPU" : gpus.why_none};
  comm.broadcast(found.why_no_gpu);
  return found;
}

/// The first rank to come to each GPU takes it. The others get `rest`.
std::vector<Plan::Rank> one_rank_for_each_gpu(const std::vector<Seat>& seats, Plan::Rank rest) {
  std::set<std::pair<int, std::size_t>> taken;
  std::vector<Plan::Rank> ranks;
  for (const Seat& seat : seats) {
    const bool takes = seat.gpus > 0 && taken.emplace(seat.share.host, seat.next_gpu).second;
    ranks.push_back(takes ? Plan::Rank{any_gpu, 0, -1} : rest);
  }
  return ranks;
}

std::vector<Plan::Rank> ranks_for(Device device, const Survey& found, std::string& remark) {
  constexpr Plan::Rank on_cpu{Plan::no_gpu, 0, -1};
  const std::vector<Seat>& seats = found.seats;
  const auto has_gpu = [](const Seat& seat) { return seat.gpus > 0; };
  const bool all_have = std::ranges::all_of(seats, has_gpu);
  if (device == Device::gpu ? !all_have : device == Device::hybrid && std::ranges::none_of(seats, has_gpu)) {
    throw InputError(fmt::format("--device {}", device_names[static_cast<std::size_t>(device)]),
                     found.why_no_gpu + ". Use --device cpu or auto.");
  }
  if (device == Device::gpu) return {seats.size(), {any_gpu, 0, -1}};
  if (device == Device::automatic && !has_gpu(seats.front())) remark = found.why_no_gpu;
  if (device == Device::cpu || !remark.empty()) return {seats.size(), on_cpu};

  std::vector<Plan::Rank> ranks =
      one_rank_for_each_gpu(seats, device == Device::hybrid ? on_cpu : Plan::Rank{Plan::no_gpu, 0, 0});
  const auto others = std::ranges::count(ranks, Plan::no_gpu, &Plan::Rank::gpu);
  if (device == Device::hybrid && others == 0)
    throw InputError(
        "--device hybrid",
        fmt::format("no rank is left for the CPU. Start more ranks than there are GPUs: mpiexec -n {}.",
                    ranks.size() + 1));
  if (device == Device::automatic && others > 0)
    remark = "a GPU is quickest with one rank, and the others stay idle";
  return ranks;
}

/// A GPU's rank keeps a core busy in the fill, but has a share of them all for the set-up.
void deal_out_cores(const std::vector<Seat>& seats, int most_threads, std::vector<Plan::Rank>& ranks) {
  struct Tally {
    int all = 0, on_gpus = 0, on_cpus = 0;
  };
  std::map<int, Tally> hosts;
  for (const Plan::Rank& rank : ranks) {
    Tally& host = hosts[rank.host];
    ++host.all;
    if (rank.works()) ++(rank.has_gpu() ? host.on_gpus : host.on_cpus);
  }
  for (int r = 0; r < count(ranks); ++r) {
    if (ranks[r].threads == 0) ranks[r].threads = seats[r].threads;
    if (ranks[r].threads > 0 || !ranks[r].works()) continue;
    const HostShare& share = seats[r].share;
    const Tally host = hosts[ranks[r].host];
    const int cores = std::max(share.cores, share.threads * host.all);
    const int own = ranks[r].has_gpu() ? cores / host.on_gpus : (cores - host.on_gpus) / host.on_cpus;
    ranks[r].threads =
        host.on_cpus == host.all ? std::min(share.threads, most_threads) : std::clamp(own, 1, share.cores);
  }
}

/// Ranks that are alike get equal shares, and others a first guess.
void guess_shares(const std::vector<Seat>& seats, Plan& plan) {
  constexpr double threads_like_a_gpu = 100;
  std::set<std::tuple<bool, int, std::size_t>> kinds;
  for (int r = 0; r < count(seats); ++r) {
    Plan::Rank& rank = plan.ranks[r];
    if (rank.share >= 0) continue;
    const bool on_gpu = rank.gpu != Plan::no_gpu;
    kinds.emplace(on_gpu, on_gpu ? seats[r].gpu_size : rank.threads, seats[r].share.processor);
    rank.share = on_gpu ? threads_like_a_gpu : rank.threads;
  }
  plan.needs_calibration = kinds.size() > 1;
}

Plan plan_for(const Communicator& comm, const PlanRequest& request, GlobalIndex nodes, bool gpu_may_pay) {
  Plan plan;
  if (!request.ranks.empty()) plan.ranks = parse_ranks(request.ranks, comm.size());
  const bool wants_gpus = request.ranks.empty() ? request.device != Device::cpu &&
                                                      (request.device != Device::automatic || gpu_may_pay)
                                                : request.ranks.contains("gpu");
  const Survey found = survey(comm, request, wants_gpus);
  if (request.ranks.empty()) plan.ranks = ranks_for(request.device, found, plan.remark);
  for (int r = 0; r < comm.size(); ++r) {
    const Seat& seat = found.seats[r];
    Plan::Rank& rank = plan.ranks[r];
    rank.host = seat.share.host;
    if (rank.gpu != Plan::no_gpu && seat.gpus <= std::max(rank.gpu, 0)) {
      throw InputError(
          "--plan", seat.gpus == 0 ? found.why_no_gpu + ". Put cpu for gpu."
                                   : fmt::format("rank {} sees {} GPUs, which count from 0.", r, seat.gpus));
    }
    if (rank.gpu == any_gpu) rank.gpu = seat.share.position % seat.gpus;
  }
  const bool is_open = request.device == Device::automatic && request.ranks.empty();
  const GlobalIndex worth =
      std::clamp<GlobalIndex>(nodes / comm.size() / fewest_nodes_for_a_thread, 2, CPU_SETSIZE);
  deal_out_cores(found.seats, is_open ? static_cast<int>(worth) : CPU_SETSIZE, plan.ranks);
  guess_shares(found.seats, plan);
  plan.needs_calibration = plan.needs_calibration || (request.calibrate && plan.workers().size() > 1);

  if (request.halo == HaloRoute::device && !mpi_takes_device_memory())
    throw InputError("--halo device",
                     "this MPI library cannot send from a GPU's memory. Use pinned or mapped.");
  // Within a host's memory a message is there at once, and there is nothing to hide.
  plan.halo = request.halo.value_or(plan.hosts() > 1 ? HaloRoute::mapped : HaloRoute::blocking);
  return plan;
}

}  // namespace

Plan choose_plan(const Communicator& comm, const PlanRequest& request, GlobalIndex nodes) {
  return plan_for(comm, request, nodes, nodes >= fewest_nodes_for_a_gpu || !has_gpu_driver());
}

void check_request(const Communicator& comm, const PlanRequest& request) {
  plan_for(comm, request, 0, false);
}

}  // namespace wetout
