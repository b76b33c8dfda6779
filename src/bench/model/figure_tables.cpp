#include "src/bench/model/figure_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "src/bench/model/wording.hpp"

namespace wetout::perf {
namespace {

constexpr const char* absent = "–";

Table with_columns(std::string title, std::vector<std::string> headings, std::span<const BenchFile> files) {
  for (const BenchFile& file : files) headings.push_back(file.label);
  return {std::move(title), std::move(headings), {}, {}};
}

void add_row(Table& table, std::vector<std::string> row, std::span<const BenchFile> files,
             const std::function<std::string(const BenchFile&)>& cell) {
  bool is_empty = true;
  for (const BenchFile& file : files) {
    const std::string text = cell(file);
    is_empty = is_empty && text.empty();
    row.push_back(text.empty() ? absent : text);
  }
  if (!is_empty) table.rows.push_back(std::move(row));
}

std::string figure(const Spread& spread, std::string_view unit, bool verified) {
  return quantity(spread, unit) + (verified ? "" : " UNVERIFIED");
}

/// Equal names once, with their number: "8 × H100".
std::string tally(const std::vector<std::string>& names) {
  std::vector<std::string> phrases;
  for (auto name = names.begin(); name != names.end(); ++name) {
    if (std::find(names.begin(), name, *name) != name) continue;
    const auto number = std::ranges::count(names, *name);
    phrases.push_back(number == 1 ? *name : fmt::format("{} × {}", number, *name));
  }
  return fmt::format("{}", fmt::join(phrases, "; "));
}

/// The same ranks are one plan, on however many hosts.
std::string plan_of(Layout layout) {
  layout.hosts = 1;
  return name_of(layout);
}

std::vector<const TimedFill*> sorted(std::vector<const TimedFill*> fills) {
  std::ranges::stable_sort(fills, {}, [](const TimedFill* fill) {
    const auto& [mold, version, nodes] = fill->workload;
    const Layout& layout = fill->layout;
    return std::tie(mold, version, nodes, layout.gpus, layout.copies, layout.ranks, layout.threads);
  });
  return fills;
}

/// Of all the files, each once.
std::vector<const TimedFill*> distinct_fills(std::span<const BenchFile> files, bool by_layout) {
  std::vector<const TimedFill*> fills;
  for (const BenchFile& file : files) {
    for (const TimedFill& fill : file.fills) {
      const auto is_same = [&](const TimedFill* other) {
        return other->workload == fill.workload &&
               (!by_layout || plan_of(other->layout) == plan_of(fill.layout));
      };
      if (std::ranges::none_of(fills, is_same)) fills.push_back(&fill);
    }
  }
  return sorted(fills);
}

}  // namespace

Table machine_table(std::span<const BenchFile> files) {
  Table table = with_columns("Machines", {""}, files);
  const auto add_hosts = [&](const char* name, const std::function<std::string(const Host&)>& say) {
    add_row(table, {name}, files, [&](const BenchFile& file) {
      std::vector<std::string> hosts;
      for (const Host& host : file.hosts) hosts.push_back(say(host));
      std::erase(hosts, "");
      return tally(hosts);
    });
  };
  add_hosts("Processor", [](const Host& host) { return host.processor; });
  add_hosts("Hosts", [](const Host& host) {
    return fmt::format("{}, {}, {}", counted(host.cores, "core"), counted(host.threads, "thread"),
                       quantity(host.memory, "B"));
  });
  add_hosts("GPUs", [](const Host& host) { return tally(host.gpus); });
  add_hosts("System", [](const Host& host) { return host.os; });
  add_row(table, {"Ranks"}, files, [](const BenchFile& file) { return std::to_string(file.ranks); });
  using Fact = std::pair<const char*, std::string BenchFile::*>;
  for (const Fact& fact :
       {Fact{"Binding", &BenchFile::binding}, Fact{"Compiler", &BenchFile::compiler},
        Fact{"Flags", &BenchFile::flags}, Fact{"MPI", &BenchFile::mpi}, Fact{"BLAS", &BenchFile::blas},
        Fact{"CUDA", &BenchFile::cuda}, Fact{"wetout", &BenchFile::wetout}, Fact{"Date", &BenchFile::date}})
    add_row(table, {fact.first}, files, [&](const BenchFile& file) { return file.*fact.second; });
  return table;
}

Table test_table(std::span<const BenchFile> files) {
  Table table = with_columns("Tests of the machine", {"Test", "On", "Problem"}, files);
  std::vector<const TestFigure*> tests;
  for (const BenchFile& file : files) {
    for (const TestFigure& test : file.tests) {
      if (std::ranges::any_of(tests, [&](const TestFigure* other) { return other->is_same_test(test); }))
        continue;
      const auto namesake = std::find_if(tests.rbegin(), tests.rend(),
                                         [&](const TestFigure* other) { return other->name == test.name; });
      tests.insert(namesake == tests.rend() ? tests.end() : namesake.base(), &test);
    }
  }
  for (const TestFigure* test : tests) {
    const std::string name =
        test->version == 1 ? test->name : fmt::format("{} v{}", test->name, test->version);
    add_row(table, {name, test->device, test->problem}, files, [&](const BenchFile& file) {
      const auto found =
          std::ranges::find_if(file.tests, [&](const TestFigure& any) { return any.is_same_test(*test); });
      return found == file.tests.end() ? "" : figure(found->value, found->unit, found->verified);
    });
  }
  return table;
}

Table fill_table(std::span<const BenchFile> files) {
  Table table = with_columns("Time of a fill", {"Mold", "Plan"}, files);
  for (const TimedFill* fill : distinct_fills(files, true)) {
    const std::string plan = plan_of(fill->layout);
    add_row(table, {name_of(fill->workload), plan}, files, [&](const BenchFile& file) {
      std::map<int, std::string> by_hosts;
      for (const TimedFill& own : file.fills) {
        if (own.workload != fill->workload || plan_of(own.layout) != plan) continue;
        by_hosts.try_emplace(own.layout.hosts, figure(own.seconds, "s", own.verified));
      }
      std::vector<std::string> figures;
      for (const auto& [hosts, text] : by_hosts)
        figures.push_back(hosts > 1 ? fmt::format("{} on {} hosts", text, hosts) : text);
      return fmt::format("{}", fmt::join(figures, "; "));
    });
  }
  if (!table.rows.empty())
    table.notes.emplace_back(
        "Figures are medians, ± half the range of the samples; one with no ± was measured once.");
  return table;
}

Table rate_table(std::span<const BenchFile> files) {
  Table table = with_columns("With the best plan", {"Mold", ""}, files);
  for (const TimedFill* any : distinct_fills(files, false)) {
    const Workload& workload = any->workload;
    const bool is_standard =
        std::ranges::any_of(files, [&](const BenchFile& file) { return file.is_standard(workload); });
    add_row(table, {name_of(workload), "nodes a second"}, files, [&](const BenchFile& file) {
      const TimedFill* fill = fastest_fill(file, workload);
      if (fill == nullptr || !is_standard) return std::string();
      return fmt::format("{} ({})", grouped(workload.nodes / fill->seconds.median), name_of(fill->layout));
    });
    add_row(table, {name_of(workload), "fills an hour"}, files, [&](const BenchFile& file) {
      const TimedFill* fill = fastest_fill(file, workload, true);
      if (fill == nullptr) return std::string();
      return fmt::format("{} ({})", grouped(3600 * fill->layout.copies / fill->seconds.median),
                         name_of(fill->layout));
    });
  }
  return table;
}

Table note_table(std::span<const BenchFile> files) {
  Table table{"Notes", {}, {}, {}};
  for (const BenchFile& file : files) {
    const std::string owner = files.size() > 1 ? file.label + ": " : "";
    for (const std::string& note : file.notes) {
      const bool is_common = std::ranges::all_of(
          files, [&](const BenchFile& other) { return std::ranges::contains(other.notes, note); });
      if (!is_common || &file == files.data()) table.notes.push_back(is_common ? note : owner + note);
    }
    if (const TestFigure* noise = file.find("noise"); noise != nullptr && noise->value.median > 0.1) {
      table.notes.push_back(
          fmt::format("{}The noise test lost {} of its time, so other work ran on this machine and its "
                      "figures are doubtful.",
                      owner, percent(noise->value.median)));
    }
    std::vector<std::string> failed;
    for (const TestFigure& test : file.tests) {
      if (!test.verified) failed.push_back(fmt::format("{} ({})", test.name, test.device));
    }
    for (const TimedFill& fill : file.fills) {
      if (!fill.verified)
        failed.push_back(fmt::format("{} ({})", name_of(fill.workload), name_of(fill.layout)));
    }
    if (!failed.empty()) {
      table.notes.push_back(fmt::format("{}UNVERIFIED, and so neither explained nor modelled: {}.", owner,
                                        fmt::join(failed, "; ")));
    }
  }
  return table;
}

Table account_table(const BenchFile& file) {
  Table table{"Where the time went",
              {"Mold", "Plan", "Time", "Kernels", "Copies", "Halo", "Reduce", "Waiting", "I/O"},
              {},
              {}};
  std::vector<const TimedFill*> fills;
  for (const TimedFill& fill : file.fills) fills.push_back(&fill);
  for (const TimedFill* fill : sorted(fills)) {
    const Parts& parts = fill->parts;
    table.rows.push_back(
        {name_of(fill->workload), name_of(fill->layout), figure(fill->seconds, "s", fill->verified)});
    for (const double part :
         {parts.kernels, parts.copies, parts.halo, parts.reductions, parts.waiting, parts.io})
      table.rows.back().push_back(part > 0 ? percent(part / parts.total()) : absent);
  }
  table.notes = fill_table({&file, 1}).notes;
  return table;
}

const TimedFill* fastest_fill(const BenchFile& file, const Workload& workload, bool at_once) {
  const auto seconds = [](const TimedFill& fill) { return fill.seconds.median / fill.layout.copies; };
  const TimedFill* best = nullptr;
  for (const TimedFill& fill : file.fills) {
    const bool is_kind = at_once ? fill.is_in("independent") : fill.layout.copies == 1;
    if (fill.verified && is_kind && fill.workload == workload &&
        (best == nullptr || seconds(fill) < seconds(*best)))
      best = &fill;
  }
  return best;
}

}  // namespace wetout::perf
