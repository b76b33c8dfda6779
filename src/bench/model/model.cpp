#include "src/bench/model/model.hpp"

#include <cmath>

namespace wetout::perf {
namespace {

constexpr int kernel_term_count = 6;
constexpr int per_node = 0, per_layer = 1, per_fill = 2;  // their places among the kernel terms

/// The multigrid's levels of up to 20,000 rows are repeated on every rank, and are too small for many threads
/// to share. Their work grows with the mold only up to about this size.
constexpr double nodes_repeated = 250'000;

/// Of a part of a flat mesh: six, but for the parts along the edge.
double neighbours(int ranks) { return std::min(ranks - 1.0, 6 * (1 - 1 / std::sqrt(ranks))); }

/// Nodes along a part's neighbours, but for a constant.
double border(double nodes, int ranks) { return neighbours(ranks) * std::sqrt(nodes / ranks); }

double geometric_mean(const std::vector<Point>& points) { return fit_power_law(points, 0, 0).factor; }
double over(double amount, double rate) { return rate > 0 ? amount / rate : 0; }

}  // namespace

bool TimeModel::covers(const Hardware& hardware, const TimedFill& fill) {
  const Layout& layout = fill.layout;
  if (!fill.verified) return false;
  if (layout.on_gpu()) return layout.ranks == layout.gpus && layout.copies == 1;
  // Siblings that are paired while cores are free are an experiment, and no plan to predict.
  if (layout.smt && busy_threads(layout) <= hardware.host_cores) return false;
  return layout.device == "cpu" && busy_threads(layout) <= hardware.host_threads;
}

TimeModel::TimeModel(const Hardware& hardware, std::vector<TimedFill> fills) : hardware_(hardware) {
  std::erase_if(fills, [&](const TimedFill& fill) { return !covers(hardware, fill); });
  has_threads_ = std::ranges::any_of(
      fills, [](const TimedFill& fill) { return !fill.layout.on_gpu() && fill.layout.threads > 1; });
  fit_growth(fills);

  std::vector<TimedFill> on_ranks = fills;
  std::erase_if(on_ranks, [](const TimedFill& fill) { return fill.layout.ranks == 1; });
  has_ranks_ = !on_ranks.empty();
  fit_traffic(on_ranks);
  within_ = fit_prices(on_ranks, false);
  between_ = fit_prices(on_ranks, true);
  fit_waiting(on_ranks);
  for (const char* device : {"cpu", "gpu"}) fit_device(device, fills);
}

void TimeModel::fit_growth(const std::vector<TimedFill>& fills) {
  std::map<Mold, std::vector<Point>> iterations, bytes, bytes_alone;
  for (const TimedFill& fill : fills) {
    const Mold mold = mold_of(fill.workload);
    const double nodes = fill.workload.nodes;
    iterations[mold].push_back({nodes, fill.iterations});
    bytes[mold].push_back({nodes, fill.solver_bytes * fill.layout.ranks / nodes / fill.iterations});
    if (fill.layout.ranks == 1) bytes_alone[mold].push_back(bytes[mold].back());
  }
  // On several ranks the bytes include the repeated levels, which have a term of their own.
  for (const auto& [mold, points] : iterations)
    growth_[mold] = {fit_power_law(points, 0, 0.25),
                     Polyline(bytes_alone.contains(mold) ? bytes_alone[mold] : bytes[mold])};
}

/// The sweeps are of one mold, so that one gives the terms, and each other mold a factor on them at each of
/// its sizes. A mold's cost may jump between two sizes, where the multigrid comes to coarsen it another way.
void TimeModel::fit_device(const std::string& name, const std::vector<TimedFill>& all_fills) {
  std::vector<TimedFill> fills = all_fills;
  std::erase_if(fills, [&](const TimedFill& fill) { return fill.layout.device != name; });
  if (fills.empty()) return;
  Device& device = devices_[name];
  const auto triad_seconds = [&](const TimedFill& fill) {
    return hardware_.memory_seconds(fill.layout, fill.solver_bytes);
  };
  std::vector<Point> cached;
  for (const TimedFill& fill : fills)
    cached.push_back({1, over(memory_seconds(hardware_, fill), triad_seconds(fill))});
  device.cached = geometric_mean(cached);
  // Until a mold keeps a GPU busy, more nodes mostly take up its idle cores, and show no price of their own.
  const bool is_busy = name != "gpu" || std::ranges::any_of(fills, [&](const TimedFill& fill) {
                         return hardware_.gpu_triad == 0 || 2 * triad_seconds(fill) > fill.solver_seconds;
                       });

  const auto kernel_sample = [&](const TimedFill& fill) {
    const Work work = work_of(fill.workload, fill.layout);
    const double priced =
        device.cached * hardware_.memory_seconds(fill.layout, work.bytes) + stop_seconds(work, fill.layout);
    Sample sample{kernel_terms(work, fill.layout), fill.parts.kernels - priced, fill.parts.kernels};
    if (!is_busy) sample.terms[per_node] = 0;
    return sample;
  };
  const Mold swept =
      mold_of(std::ranges::max(fills, {}, [&](const TimedFill& fill) {
                return std::ranges::count(all_fills, mold_of(fill.workload),
                                          [](const TimedFill& any) { return mold_of(any.workload); });
              }).workload);
  std::vector<Sample> kernels, copies, io;
  for (const TimedFill& fill : fills) {
    const Work work = work_of(fill.workload, fill.layout);
    const double total = fill.parts.total();
    device.most_nodes = std::max(device.most_nodes, work.nodes);
    if (mold_of(fill.workload) == swept) kernels.push_back(kernel_sample(fill));
    if (fill.layout.ranks == 1) copies.push_back({{work.iterations, work.nodes}, fill.parts.copies, total});
    io.push_back({{work.iterations, work.nodes}, fill.parts.io, total});
  }
  device.kernels = fit_terms(kernels, kernel_term_count);
  device.copies = fit_terms(copies, 2);
  device.io = fit_terms(io, 2);

  std::map<Mold, std::vector<Point>> difficulties;
  for (const TimedFill& fill : fills) {
    const Sample sample = kernel_sample(fill);
    const double fixed = device.kernels[per_fill];
    const double factor = over(sample.value - fixed, sum_of_products(device.kernels, sample.terms) - fixed);
    const Mold mold = mold_of(fill.workload);
    difficulties[mold].push_back({fill.workload.nodes, mold == swept ? 1 : factor});
  }
  for (const auto& [mold, points] : difficulties) device.difficulty[mold] = Polyline(points);
}

void TimeModel::fit_traffic(const std::vector<TimedFill>& fills) {
  std::vector<Point> exchanges, reductions, bytes;
  for (const TimedFill& fill : fills) {
    const double nodes = fill.workload.nodes;
    exchanges.push_back({nodes, fill.halo_calls / fill.iterations});
    reductions.push_back({nodes, fill.reduction_calls / fill.iterations});
    bytes.push_back({1, fill.halo_bytes / fill.iterations / border(nodes, fill.layout.ranks)});
  }
  exchanges_ = fit_power_law(exchanges, 0, 0.2);  // a larger mold has more levels
  reductions_ = fit_power_law(reductions, 0, 0.2);
  halo_bytes_ = geometric_mean(bytes);
}

TimeModel::Prices TimeModel::fit_prices(const std::vector<TimedFill>& fills, bool between_hosts) const {
  const Hardware::Route& route = between_hosts ? hardware_.between : hardware_.within;
  std::vector<Sample> halos;
  std::vector<Point> hops;
  for (const TimedFill& fill : fills) {
    if ((fill.layout.hosts > 1) != between_hosts) continue;
    const Work work = work_of(fill.workload, fill.layout);
    // What the fill spent beyond the ping-pong's prices.
    const double least = work.messages * route.latency + over(work.halo_bytes, route.bandwidth);
    if (fill.parts.halo > 0)
      halos.push_back({{work.messages, work.halo_bytes}, fill.parts.halo - least, fill.parts.halo});
    hops.push_back({1, over(fill.parts.reductions, work.hops)});
  }
  const std::vector<double> software = fit_terms(halos, 2);
  return {route.latency + software[0], over(1, route.bandwidth) + software[1], geometric_mean(hops),
          !hops.empty()};
}

void TimeModel::fit_waiting(const std::vector<TimedFill>& fills) {
  const auto waiting = [](const TimedFill& fill) {
    return fill.parts.waiting / (fill.parts.kernels + fill.parts.copies);
  };
  // The noise test may have met a worse moment than the fills did.
  for (const TimedFill& fill : fills) {
    if (const double noise = hardware_.wait_for_noise(fill.layout); noise > 0)
      noise_felt_ = std::min(noise_felt_, waiting(fill) / noise);
  }
  std::vector<Point> points;
  for (const TimedFill& fill : fills) {
    const double rest = waiting(fill) - noise_felt_ * hardware_.wait_for_noise(fill.layout);
    if (rest > 1e-9) points.push_back({std::log2(fill.layout.ranks), rest});
  }
  // It rises steeply over the first few ranks, but the busiest of many is little busier than that of some.
  imbalance_ = fit_power_law(points, 1, 1.5);
}

TimeModel::Work TimeModel::work_of(const Workload& workload, const Layout& layout) const {
  const Growth& growth = growth_.at(mold_of(workload));
  const double nodes = workload.nodes;
  const int ranks = layout.ranks;
  const double iterations = growth.iterations(nodes);
  const double exchanges = ranks > 1 ? iterations * exchanges_(nodes) : 0;
  const double reductions = ranks > 1 ? iterations * reductions_(nodes) : 0;
  return {.nodes = nodes / ranks,
          .iterations = iterations,
          .bytes = growth.bytes(nodes) * iterations * nodes / ranks,
          .exchanges = exchanges,
          .messages = exchanges * neighbours(ranks),
          .halo_bytes = iterations * halo_bytes_ * border(nodes, ranks),
          .reductions = reductions,
          .hops = reductions * std::ceil(std::log2(ranks))};
}

std::vector<double> TimeModel::kernel_terms(const Work& work, const Layout& layout) const {
  const double threads = layout.on_gpu() ? 1 : layout.threads;
  const double crowd = layout.on_gpu() ? 0 : (busy_threads(layout) - 1) / hardware_.host_threads;
  const double repeated = layout.ranks > 1 ? std::min(work.nodes * layout.ranks, nodes_repeated) : 0;
  const double layers = layout.on_gpu() ? std::sqrt(work.nodes * layout.ranks) : 0;
  return {work.nodes / threads,         // all but moving the solver's bytes
          layers,                       // the front crosses each layer of nodes with launches of its own
          layout.on_gpu() ? 1.0 : 0.0,  // the launches of the steps, which are as many in any mold
          std::min(work.nodes, nodes_repeated) * (1 - 1 / threads),  // what threads do not share
          repeated / threads,                                        // coarse levels, on every rank
          work.nodes / threads * crowd};  // cores slow each other: caches, clocks and SMT
}

/// A GPU stops for each exchange or reduction, and has a halo packed and unpacked.
double TimeModel::stop_seconds(const Work& work, const Layout& layout) const {
  if (!layout.on_gpu()) return 0;
  return (work.exchanges + work.reductions) * hardware_.gpu_sync + 2 * work.exchanges * hardware_.gpu_launch;
}

std::string TimeModel::obstacle(const Workload& workload, const Layout& layout) const {
  const auto device = devices_.find(layout.device);
  if (device == devices_.end() || !device->second.difficulty.contains(mold_of(workload)))
    return "the file has no verified fill of this mold on the " +
           std::string(layout.on_gpu() ? "GPU" : "CPU");
  if (layout.ranks > 1 && !has_ranks_)
    return "the file has no fill on several ranks. Run wetout bench under mpiexec";
  return "";
}

void TimeModel::add_kernels(Prediction& prediction, const Workload& workload, const Layout& layout,
                            const Changes& changes) const {
  const Device& device = devices_.at(layout.device);
  const Work work = work_of(workload, layout);
  const std::vector<double>& prices = device.kernels;
  const std::vector<double> terms = kernel_terms(work, layout);
  const double difficulty = device.difficulty.at(mold_of(workload))(workload.nodes);
  const double layers = prices[per_layer] * terms[per_layer];
  const double computing = sum_of_products(prices, terms) - layers - prices[per_fill];
  Causes& causes = prediction.causes;
  causes[Cause::processor] = difficulty * std::max(0.0, computing) / changes.processor;
  causes[Cause::memory] = device.cached * hardware_.memory_seconds(layout, work.bytes) / changes.memory;
  causes[Cause::launches] = prices[per_fill] + difficulty * layers + stop_seconds(work, layout);
  causes[Cause::link] = sum_of_products(device.copies, {work.iterations, work.nodes});
  causes[Cause::files] = sum_of_products(device.io, {work.iterations, work.nodes});
  if (layout.on_gpu()) {
    // Each exchange or reduction goes to the host and back.
    const double stops = work.exchanges + work.reductions;
    causes[Cause::link] +=
        2 * (stops * hardware_.link.latency + over(work.halo_bytes, hardware_.link.bandwidth));
  }
  causes[Cause::link] /= changes.link;
  prediction.parts.kernels = causes[Cause::processor] + causes[Cause::memory] + causes[Cause::launches];
  prediction.parts.copies = causes[Cause::link];
  prediction.parts.io = causes[Cause::files];
}

void TimeModel::add_messages(Prediction& prediction, const Work& work, const Layout& layout,
                             const Changes& changes) const {
  const bool leaves_host = layout.hosts > 1;
  const bool uses_between = leaves_host ? between_.is_fitted : !within_.is_fitted;
  const Prices& prices = uses_between ? between_ : within_;
  const Hardware::Route& priced = uses_between ? hardware_.between : hardware_.within;
  Hardware::Route route = leaves_host ? hardware_.between : hardware_.within;
  if (leaves_host && changes.between.latency > 0) route.latency = changes.between.latency;
  if (leaves_host && changes.between.bandwidth > 0) route.bandwidth = changes.between.bandwidth;
  if (route.latency == 0) {
    if (leaves_host && !uses_between) {
      prediction.assumptions.emplace_back(
          "No network was measured, so hosts are taken to be as close as ranks on one. Give one with "
          "latency=2us,network=25GB/s.");
    }
    route.latency = priced.latency;
  }
  if (route.bandwidth == 0) route.bandwidth = priced.bandwidth;

  // On another route than the fills took, a message keeps its software's cost and changes its latency.
  const auto price = [&](double fitted) {
    return changes.latency *
           std::max(fitted + route.latency - priced.latency, std::min(fitted, route.latency));
  };
  const double byte = prices.byte + over(1, route.bandwidth) - over(1, priced.bandwidth);
  prediction.parts.halo = work.messages * price(prices.message) + work.halo_bytes * byte / changes.network;
  prediction.parts.reductions = work.hops * price(prices.hop);
  prediction.causes[Cause::network] = prediction.parts.halo + prediction.parts.reductions;
}

Prediction TimeModel::predict(const Workload& workload, const Layout& layout, const Changes& changes) const {
  Prediction prediction;
  add_kernels(prediction, workload, layout, changes);
  if (layout.ranks > 1) add_messages(prediction, work_of(workload, layout), layout, changes);

  Causes& causes = prediction.causes;
  const double computing = prediction.parts.kernels + prediction.parts.copies;
  causes[Cause::system] = computing * changes.noise * noise_felt_ * hardware_.wait_for_noise(layout);
  causes[Cause::imbalance] = computing * imbalance_(std::log2(layout.ranks));
  prediction.parts.waiting = causes[Cause::system] + causes[Cause::imbalance];

  std::vector<std::string>& assumptions = prediction.assumptions;
  if (layout.on_gpu() && layout.ranks > 1)
    assumptions.emplace_back(
        "On several GPUs, messages and imbalance are as in the file's fills on several ranks, "
        "even if those ran on the CPU.");
  if (!layout.on_gpu() && layout.threads > 1 && !has_threads_)
    assumptions.emplace_back(
        "The file has no fill on several threads, so they are taken to share all the work.");
  if (workload.nodes / layout.ranks > 4 * devices_.at(layout.device).most_nodes)
    assumptions.emplace_back(
        "A rank has over 4 times the nodes of any measured fill on its device, so the time is a rough one. "
        "Measure a larger mold.");
  if (hardware_.memory_seconds(layout, 1) == 0)
    assumptions.emplace_back("The file has no triad, so the memory's time is counted as the processor's.");
  return prediction;
}

}  // namespace wetout::perf
