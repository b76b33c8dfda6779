#include "src/bench/model/read_bench.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "mesh/input_error.hpp"
#include "mesh/json_shape.hpp"
#include "mesh/stored_format.hpp"
#include "mesh/whole_file.hpp"
#include "src/bench/model/wording.hpp"

namespace wetout::perf {
namespace {

using Json = nlohmann::ordered_json;

constexpr int newest_format = 1;
constexpr double largest_file = 50e6;

/// A value that knows its place in the file, and throws std::invalid_argument with it.
class Entry {
 public:
  Entry(const Json& json, std::string path) : json_(json), path_(std::move(path)) {}

  [[nodiscard]] bool has(const char* key) const { return json_.contains(key) && !json_.at(key).is_null(); }

  Entry operator[](const char* key) const {
    const std::string path = path_.empty() ? key : fmt::format("{}.{}", path_, key);
    if (!has(key)) throw std::invalid_argument(path + " is missing");
    return {json_.at(key), path};
  }

  [[nodiscard]] std::vector<Entry> items() const {
    require(json_.is_array(), "a list");
    std::vector<Entry> items;
    for (const Json& item : json_) items.emplace_back(item, fmt::format("{}[{}]", path_, items.size()));
    return items;
  }

  [[nodiscard]] std::string text() const {
    require(json_.is_string(), "text");
    return printable(json_.get<std::string>());
  }

  [[nodiscard]] std::string text_at(const char* key) const { return has(key) ? (*this)[key].text() : ""; }

  [[nodiscard]] std::vector<std::string> texts() const {
    std::vector<std::string> texts;
    for (const Entry& item : items()) texts.push_back(item.text());
    return texts;
  }

  [[nodiscard]] bool flag() const {
    require(json_.is_boolean(), "true or false");
    return json_.get<bool>();
  }

  [[nodiscard]] double number(double least = 0, double most = 1e30) const {
    require(json_.is_number(), "a number");
    const auto value = json_.get<double>();
    require(value >= least && value <= most, fmt::format("between {:g} and {:g}", least, most));
    return value;
  }

  [[nodiscard]] int whole(int least = 1) const {
    const double value = number(least, 1e7);
    require(value == std::floor(value), "a whole number");
    return static_cast<int>(value);
  }

  void require(bool holds, std::string_view what) const {
    if (!holds) throw std::invalid_argument(fmt::format("{} must be {}", path_, what));
  }

 private:
  const Json& json_;
  std::string path_;
};

Spread read_spread(const Entry& entry, double least) {
  const Spread spread{entry["median"].number(least), entry["low"].number(least), entry["high"].number(least),
                      entry["samples"].whole()};
  entry.require(spread.low <= spread.median && spread.median <= spread.high,
                "in the order low, median, high");
  return spread;
}

TestFigure read_test(const Entry& entry) {
  const std::string unit = entry["unit"].text();
  return {entry["name"].text(),     entry["device"].text(),
          entry["problem"].text(),  unit,
          entry["version"].whole(), read_spread(entry, unit.empty() ? -1 : 0),
          entry["verified"].flag()};
}

TimedFill read_fill(const Entry& entry, int hosts) {
  const Entry plan = entry["plan"];
  const Entry account = entry["account"];
  const Entry seconds = account["seconds"];
  const Entry solver = account["solver"];
  // A part that is found as a difference may be just under zero.
  const auto part = [&](const char* name) { return std::max(0.0, seconds[name].number(-1e-3)); };
  TimedFill fill{
      .workload = {entry["mold"].text(), entry["version"].whole(), entry["nodes"].number(1, 1e15)},
      .layout = {plan["name"].text(), plan["ranks"].whole(), plan["threads"].whole(), plan["gpus"].whole(0),
                 plan["hosts"].whole(), entry["copies"].whole(), plan["halo"].text(), plan["smt"].flag()},
      .series = entry["series"].texts(),
      .seconds = read_spread(entry["seconds"], 1e-9),
      .verified = entry["verified"].flag(),
      .iterations = entry["iterations"].number(1),
      .parts = {seconds["kernels"].number(1e-12), part("copies"), part("halo"), part("reductions"),
                part("waiting"), part("io")},
      .halo_calls = account["calls"]["halo"].number(),
      .halo_bytes = account["bytes"]["halo"].number(),
      .reduction_calls = account["calls"]["reductions"].number(),
      .solver_seconds = solver["seconds"].number(),
      .solver_bytes = solver["bytes"].number(),
      .solver_flops = solver["flops"].number()};
  Layout& layout = fill.layout;
  if (layout.ranks == 1) layout.halo.clear();
  if (layout.copies > 1) layout.hosts = std::min(layout.copies, hosts);  // the plan is that of one copy
  return fill;
}

Host read_host(const Entry& entry) {
  Host host{entry.text_at("processor"), entry.text_at("os"),      entry["cores"].whole(),
            entry["threads"].whole(),   entry["memory"].number(), {}};
  for (const Entry& gpu : entry["gpus"].items()) host.gpus.push_back(gpu["name"].text());
  return host;
}

BenchFile read_file(const Entry& entry) {
  const Entry machine = entry["machine"];
  BenchFile file;
  file.label = entry.text_at("label");
  file.date = entry.text_at("date");
  file.wetout = entry.text_at("wetout");
  for (const Entry& host : machine["hosts"].items()) file.hosts.push_back(read_host(host));
  machine["hosts"].require(!file.hosts.empty(), "a list of at least one");
  file.ranks = static_cast<int>(machine["ranks"].items().size());
  file.binding = machine.text_at("binding");
  file.compiler = machine.text_at("compiler");
  file.flags = machine.text_at("flags");
  file.mpi = machine.text_at("mpi");
  file.blas = machine.text_at("blas");
  file.cuda = machine.text_at("cuda");
  file.notes = entry["notes"].texts();
  for (const Entry& test : entry["tests"].items()) file.tests.push_back(read_test(test));
  for (const Entry& fill : entry["fills"].items())
    file.fills.push_back(read_fill(fill, static_cast<int>(file.hosts.size())));
  return file;
}

InputError foreign_file(const std::string& place) {
  return {place, "this file was not written by wetout bench. Make one with: wetout bench -o FILE.json"};
}

}  // namespace

BenchFile parse_bench(const Json& file, const std::string& place) {
  if (!file.contains("kind") || file.at("kind") != "wetout bench") throw foreign_file(place);
  try {
    const Entry entry(file, "");
    check_format(place, entry["format"].whole(), newest_format);
    return read_file(entry);
  } catch (const std::invalid_argument& fault) {
    throw InputError(place, fmt::format("this file is damaged: {}. Run wetout bench again.", fault.what()));
  }
}

BenchFile read_bench(const std::filesystem::path& path) {
  const std::string place = printable(path.string());
  if (std::error_code ignored; !exists(path, ignored) || is_directory(path, ignored))
    throw InputError(place, "there is no file to read here. Name one that wetout bench wrote.");
  const std::string text = read_whole_file(path, largest_file, "a file of wetout bench");
  if (!is_modest_json(text)) throw foreign_file(place);
  Json json;
  try {
    json = Json::parse(text);
  } catch (const Json::exception& fault) {
    // The library's message gives the line, and then may quote any length of the file.
    std::string_view reason = fault.what();
    reason = reason.substr(reason.find("] ") + 2);
    throw InputError(place, fmt::format("this file is cut short, or is not JSON in UTF-8: {}. Name one that "
                                        "wetout bench wrote.",
                                        printable(reason.substr(0, reason.find_first_of(":'")))));
  }
  BenchFile file = parse_bench(json, place);
  if (file.label.empty()) file.label = printable(path.stem().string());
  return file;
}

}  // namespace wetout::perf
