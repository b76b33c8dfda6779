#include "src/bench/compare/difference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "src/bench/compare/blame.hpp"
#include "src/bench/model/figure_tables.hpp"
#include "src/bench/model/wording.hpp"

namespace wetout::perf {
namespace {

constexpr const char* independent = "independent fills";

/// Of one workload: the baseline's fill and the other file's.
struct Pair {
  const TimedFill* base;
  const TimedFill* other;

  bool operator==(const Pair&) const = default;
  [[nodiscard]] double ratio() const { return each(*other).median / each(*base).median; }
  [[nodiscard]] bool is_within_spreads() const { return each(*base).overlaps(each(*other)); }

 private:
  /// Fills that run at once share their time.
  static Spread each(const TimedFill& fill) {
    const double copies = fill.layout.copies;
    return {fill.seconds.median / copies, fill.seconds.low / copies, fill.seconds.high / copies};
  }
};

std::vector<Pair> best_plans(const BenchFile& baseline, const BenchFile& file, bool at_once) {
  std::vector<Pair> pairs;
  for (const TimedFill& fill : baseline.fills) {
    const Pair pair{fastest_fill(baseline, fill.workload, at_once),
                    fastest_fill(file, fill.workload, at_once)};
    if (pair.base == &fill && pair.other != nullptr) pairs.push_back(pair);
  }
  return pairs;
}

/// Equal but for the hosts that the ranks are on.
bool have_same_plan(const TimedFill& one, const TimedFill& other) {
  Layout moved = other.layout;
  moved.hosts = one.layout.hosts;
  return one.verified && other.verified && one.workload == other.workload && one.layout == moved;
}

std::vector<Pair> same_plans(const BenchFile& baseline, const BenchFile& file) {
  std::vector<Pair> pairs;
  for (const TimedFill& base : baseline.fills) {
    for (const TimedFill& other : file.fills) {
      if (have_same_plan(base, other)) pairs.push_back({&base, &other});
    }
  }
  return pairs;
}

Finding finding(const char* scope, const Pair& pair, const BenchFile& baseline, const BenchFile& file) {
  const Side base{baseline, *pair.base};
  const Side other{file, *pair.other};
  const auto timed = [](const Side& side) {
    return fmt::format("{} takes {} on {}", side.file.label, quantity(side.fill.seconds, "s"),
                       name_of(side.fill.layout));
  };
  Finding found{scope, base.fill.workload, pair.ratio(), "", ""};
  const Side& slow = found.ratio > 1 ? other : base;
  const Side& fast = found.ratio > 1 ? base : other;
  found.text = fmt::format("{}, {}: {}, and {}. ", scope, name_of(found.workload), timed(slow), timed(fast));
  found.text.front() = static_cast<char>(std::toupper(found.text.front()));
  if (pair.is_within_spreads()) {
    found.text += "The difference is within the spreads.";
    return found;
  }
  if (slow.fill.layout.copies < fast.fill.layout.copies &&
      slow.fill.seconds.median <= fast.fill.seconds.high * 1.25) {
    found.cause = fast.file.hosts.front().threads > slow.file.hosts.front().threads ? "processor" : "plan";
    found.text += fmt::format("{} gains by running more at once.", fast.file.label);
  } else {
    // Two plans' accounts differ on any machine, so the faster one's plan is explained where both ran it.
    const TimedFill* rival = &slow.fill;
    for (const TimedFill& fill : slow.file.fills) {
      if (have_same_plan(fill, fast.fill) && !have_same_plan(*rival, fast.fill)) rival = &fill;
    }
    if (rival != &slow.fill) found.text += timed({slow.file, *rival}) + ". ";
    const Blame blamed = blame({slow.file, *rival}, fast);
    found.cause = blamed.cause;
    found.text += blamed.reason;
  }
  if (std::min(slow.fill.seconds.samples, fast.fill.seconds.samples) < 3 &&
      std::abs(std::log(found.ratio)) < 0.2)
    found.text += " With so few samples, so small a difference may be chance.";
  return found;
}

void add_verdict(Difference& difference, const BenchFile& baseline) {
  const auto size = [](const Finding& found) {
    // Independent fills mostly count cores, so they decide only if single fills do not differ.
    return std::pair(!found.cause.empty() && found.scope != independent,
                     found.cause.empty() ? 0 : std::abs(std::log(found.ratio)));
  };
  const auto largest = std::ranges::max_element(difference.findings, {}, size);
  if (largest == difference.findings.end()) {
    difference.verdict =
        fmt::format("{} and {} have no verified workload in common.", difference.label, baseline.label);
  } else if (largest->cause.empty()) {
    difference.verdict = fmt::format("{} and {} fill molds equally fast, within the spreads.",
                                     difference.label, baseline.label);
  } else {
    difference.cause = largest->cause;
    const bool is_slower = largest->ratio > 1;
    difference.verdict = fmt::format(
        "With {}, {} is {} as fast as {}, {}.", largest->scope, is_slower ? baseline.label : difference.label,
        times(std::exp(size(*largest).second)), is_slower ? difference.label : baseline.label,
        largest->cause == unexplained ? "and nothing that was measured explains it"
                                      : "because of the " + largest->cause);
  }
}

std::string overall(const std::vector<Pair>& pairs, const BenchFile& baseline, const BenchFile& file) {
  double logs = 0;
  int slower = 0, faster = 0;
  for (const Pair& pair : pairs) {
    logs += std::log(pair.ratio());
    if (!pair.is_within_spreads()) ++(pair.ratio() > 1 ? slower : faster);
  }
  return fmt::format(
      "Over the {} with equal plans, {} takes {} as long as {}, in the geometric mean. Beyond the "
      "spreads, it is slower in {} and faster in {}.",
      counted(pairs.size(), "fill"), file.label, times(std::exp(logs / pairs.size())), baseline.label, slower,
      faster);
}

std::string blas_remark(const BenchFile& baseline, const BenchFile& file) {
  std::vector<std::string> figures{contrast(file, baseline, "dgemm", "cpu"),
                                   contrast(file, baseline, "lu", "cpu")};
  std::erase(figures, "");
  return fmt::format(
      "The BLAS libraries differ: {} against {}{}{}. A fill calls no BLAS, so that does not change the "
      "workload's time.",
      file.blas, baseline.blas, figures.empty() ? "" : ", with ", fmt::join(figures, ", and "));
}

void add_left_out(std::vector<std::string>& sentences, const BenchFile& owner, const BenchFile& other) {
  std::vector<std::string> workloads, changed, lacking;
  const auto add = [](std::vector<std::string>& names, const std::string& name) {
    if (!std::ranges::contains(names, name)) names.push_back(name);
  };
  for (const TimedFill& fill : owner.fills) {
    if (!std::ranges::contains(other.fills, fill.workload, &TimedFill::workload))
      add(workloads, name_of(fill.workload));
  }
  for (const TestFigure& test : owner.tests) {
    if (std::ranges::any_of(other.tests, [&](const TestFigure& any) { return any.is_same_test(test); }))
      continue;
    const bool has_namesake = std::ranges::any_of(other.tests, [&](const TestFigure& any) {
      return any.name == test.name && any.device == test.device;
    });
    add(has_namesake ? changed : lacking, test.device == "gpu" ? test.name + " (gpu)" : test.name);
  }
  if (constexpr std::size_t most = 6; lacking.size() > most + 1) {
    const std::size_t more = lacking.size() - most;
    lacking.resize(most);
    lacking.push_back(fmt::format("and {} more that the table of tests shows", more));
  }
  if (!workloads.empty())
    sentences.push_back(
        fmt::format("Left out, as only {} filled them: {}.", owner.label, fmt::join(workloads, "; ")));
  if (!lacking.empty())
    sentences.push_back(
        fmt::format("Left out, as only {} ran them: {}.", owner.label, fmt::join(lacking, ", ")));
  if (!changed.empty())
    add(sentences,
        fmt::format("Left out, as their versions or problems differ: {}.", fmt::join(changed, ", ")));
}

}  // namespace

Difference difference(const BenchFile& baseline, const BenchFile& file) {
  Difference difference;
  difference.label = file.label;
  std::vector<Pair> told;
  const auto tell = [&](const char* scope, const std::vector<Pair>& pairs, const auto& merit) {
    const auto chosen = std::ranges::max_element(pairs, {}, merit);
    if (chosen == pairs.end() || std::ranges::contains(told, *chosen)) return;
    told.push_back(*chosen);
    difference.findings.push_back(finding(scope, *chosen, baseline, file));
  };
  const auto standing = [&](const Pair& pair) { return baseline.standing(pair.base->workload); };
  const std::vector<Pair> equals = same_plans(baseline, file);
  tell("the best plans", best_plans(baseline, file, false), standing);
  // The best plans may both avoid the network; the widest cannot.
  tell("equal plans", equals, [&](const Pair& pair) {
    const Layout& layout = pair.base->layout;
    return std::tuple(layout.copies == 1, layout.ranks, layout.hosts + pair.other->layout.hosts,
                      standing(pair), -pair.base->seconds.median);
  });
  tell(independent, best_plans(baseline, file, true), standing);
  add_verdict(difference, baseline);

  if (equals.size() > 1) difference.remarks.push_back(overall(equals, baseline, file));
  if (file.blas != baseline.blas) difference.remarks.push_back(blas_remark(baseline, file));
  if (file.wetout != baseline.wetout) {
    difference.remarks.push_back(
        fmt::format("The versions of wetout differ, {} against {}, which may explain more "
                    "than the machines do.",
                    file.wetout, baseline.wetout));
  }
  add_left_out(difference.left_out, baseline, file);
  add_left_out(difference.left_out, file, baseline);
  return difference;
}

}  // namespace wetout::perf
