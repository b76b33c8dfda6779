#include "src/vary/crew.hpp"

#include <omp.h>

#include <utility>

#include "solver/parallel/host_memory.hpp"
#include "solver/parallel/host_share.hpp"
#include "src/case/plan_for_case.hpp"

namespace wetout {
namespace {

/// What one fill needs at its peak, with some to spare.
constexpr double bytes_for_a_node = 1000, bytes_for_a_corner = 50;

/// One sample leaves a GPU idle while the host assembles it, and between its launches. Together they take no
/// more memory than any card has.
constexpr int lanes_on_a_gpu = 4, nodes_on_a_gpu = 4'200'000;

}  // namespace

CrewPlan plan_crew(const Communicator& comm, PlanRequest request, const Sampler& sampler, int samples) {
  const Model& model = sampler.nominal_model();
  const Index nodes = model.subdomain.owned();
  // A GPU takes few samples at a time, so it has to beat all the cores together, each of which runs at about
  // half its speed alone.
  const int rivals = std::max(std::min(comm.value_of(0, share_host(comm).cores), samples) / 2, 1);
  Plan plan = plan_for_case(comm, request, sampler.nominal_case(), nodes / rivals);
  if (plan.gpu_ranks() == 0) {  // an open choice would leave cores unused on a small mesh
    request.device = Device::cpu;
    plan = choose_plan(comm, request, nodes);
  }
  const Plan::Rank mine = plan.ranks[comm.rank()];
  if (!mine.works()) return {};

  const double each =
      bytes_for_a_node * nodes + bytes_for_a_corner * static_cast<double>(model.cells().corners.size());
  const auto on_host = static_cast<double>(std::ranges::count(plan.ranks, mine.host, &Plan::Rank::host));
  const double most = std::min(host_memory() / on_host / each - 1, std::ceil(1.0 * samples / comm.size()));
  int lanes = static_cast<int>(std::clamp<double>(most, 1, mine.threads));
  if (mine.has_gpu())
    lanes = std::min(lanes, std::clamp(nodes_on_a_gpu / std::max(nodes, 1), 1, lanes_on_a_gpu));
  return {lanes, mine.threads / lanes, mine.gpu};
}

Crew::Crew(const Sampler& sampler, std::uint32_t seed, CrewPlan plan) {
  for (int lane = 0; lane < plan.lanes; ++lane)
    lanes_.emplace_back(
        [=, this, &sampler](const std::stop_token& stop) { work(sampler, seed, plan, stop); });
}

Crew::~Crew() {
  for (std::jthread& lane : lanes_) lane.request_stop();
}

void Crew::work(const Sampler& sampler, std::uint32_t seed, CrewPlan plan, const std::stop_token& stop) {
  try {
    omp_set_num_threads(plan.threads);
    // CUDA's choice of a device holds only for the thread that made it.
    const std::unique_ptr<Executor> exec =
        plan.gpu == Plan::no_gpu ? make_cpu_executor(plan.threads) : make_gpu_executor(plan.gpu);
    std::unique_lock lock(mutex_);
    while (has_work_.wait(lock, stop, [&] { return !waiting_.empty(); }) && !stop.stop_requested()) {
      const int number = waiting_.front();
      waiting_.pop_front();
      lock.unlock();
      SampleSeconds spent;
      StudySample sample = sampler.fill(seed, number, *exec, spent);
      lock.lock();
      ended_.push_back(std::move(sample));
      seconds_ = seconds_ + spent;
      has_ended_.notify_one();
    }
  } catch (...) {
    const std::lock_guard lock(mutex_);
    fault_ = std::current_exception();
  }
}

void Crew::give(std::span<const int> numbers) {
  const std::lock_guard lock(mutex_);
  waiting_.append_range(numbers);
  in_hand_ += count(numbers);
  has_work_.notify_all();
}

std::vector<StudySample> Crew::take(std::chrono::milliseconds patience, bool may_hurry) {
  std::unique_lock lock(mutex_);
  has_ended_.wait_for(lock, patience, [&] { return may_hurry && count(ended_) == in_hand_; });
  if (fault_) std::rethrow_exception(fault_);
  in_hand_ -= count(ended_);
  return std::exchange(ended_, {});
}

SampleSeconds Crew::seconds() {
  const std::lock_guard lock(mutex_);
  return seconds_;
}

}  // namespace wetout
