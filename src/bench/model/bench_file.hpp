#pragma once
#include <algorithm>
#include <string>
#include <tuple>
#include <vector>

// What a file of `wetout bench` holds, in SI units. Its strings are safe to print on a terminal.
namespace wetout::perf {

struct Spread {
  double median = 0, low = 0, high = 0;
  int samples = 1;

  [[nodiscard]] bool overlaps(const Spread& other) const { return low <= other.high && other.low <= high; }
};

/// One figure of the machine, such as the triad's bandwidth.
struct TestFigure {
  std::string name, device, problem, unit;
  int version = 1;
  Spread value;
  bool verified = true;

  [[nodiscard]] bool is_same_test(const TestFigure& other) const {
    return name == other.name && version == other.version && device == other.device &&
           problem == other.problem;
  }
};

struct Workload {
  std::string mold;
  int version = 1;
  double nodes = 0;

  bool operator==(const Workload&) const = default;
};

/// What a fill runs on.
struct Layout {
  std::string device = "cpu";  ///< or "gpu" or "hybrid"
  int ranks = 1;
  int threads = 1;  ///< of each CPU rank
  int gpus = 0;
  int hosts = 1;
  int copies = 1;    ///< separate fills at once
  std::string halo;  ///< how it travels; empty on one rank, and in a prediction
  bool smt = false;

  bool operator==(const Layout&) const = default;
  [[nodiscard]] bool on_gpu() const { return device == "gpu"; }
};

/// The account of a fill's time; each part is the mean over the ranks.
struct Parts {
  double kernels = 0, copies = 0, halo = 0, reductions = 0, waiting = 0, io = 0;

  [[nodiscard]] double total() const { return kernels + copies + halo + reductions + waiting + io; }
};

struct TimedFill {
  Workload workload;
  Layout layout;
  std::vector<std::string> series;  ///< the sweeps that it belongs to
  Spread seconds;
  bool verified = true;
  double iterations = 0;
  Parts parts;
  // Of one rank:
  double halo_calls = 0, halo_bytes = 0, reduction_calls = 0;
  double solver_seconds = 0, solver_bytes = 0, solver_flops = 0;

  [[nodiscard]] bool is_in(std::string_view sweep) const { return std::ranges::contains(series, sweep); }
};

struct Host {
  std::string processor, os;
  int cores = 1, threads = 1;
  double memory = 0;
  std::vector<std::string> gpus;
};

struct BenchFile {
  std::string label, date, wetout;
  std::vector<Host> hosts;  ///< at least one
  int ranks = 1;
  std::string binding, compiler, flags, mpi, blas, cuda;
  std::vector<std::string> notes;
  std::vector<TestFigure> tests;
  std::vector<TimedFill> fills;

  /// False for the molds that only the weak sweep fills.
  [[nodiscard]] bool is_standard(const Workload& workload) const {
    return std::ranges::any_of(fills, [&](const TimedFill& fill) {
      return fill.workload == workload && (fill.series.size() > 1 || !fill.is_in("weak"));
    });
  }

  /// Greatest for the workload that stands for the machine: the largest standard size of the mold filled
  /// most.
  [[nodiscard]] auto standing(const Workload& workload) const {
    const auto is_of_mold = [&](const TimedFill& fill) { return fill.workload.mold == workload.mold; };
    return std::tuple(std::ranges::count_if(fills, is_of_mold), is_standard(workload), workload.nodes);
  }

  /// Null if there is no such verified figure. An empty device matches any.
  [[nodiscard]] const TestFigure* find(std::string_view name, std::string_view device = {}) const {
    const auto found = std::ranges::find_if(tests, [&](const TestFigure& test) {
      return test.verified && test.name == name && (device.empty() || test.device == device);
    });
    return found == tests.end() ? nullptr : &*found;
  }
};

}  // namespace wetout::perf
