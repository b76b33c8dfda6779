#include "src/vary/store.hpp"

#include <fmt/format.h>

#include <concepts>
#include <sstream>
#include <utility>

#include "mesh/input_error.hpp"
#include "mesh/json_shape.hpp"
#include "mesh/whole_file.hpp"
#include "postprocess/case_difference.hpp"
#include "postprocess/json.hpp"
#include "postprocess/result_name.hpp"
#include "postprocess/write_file.hpp"
#include "src/case/scatter.hpp"

namespace wetout {
namespace {

constexpr int store_format = 1;
constexpr double largest_file = 100e9;
/// A header holds the case, and a sample a pair of numbers for each run of dry nodes.
constexpr std::size_t longest_line = 64'000'000;
constexpr const char* start_anew = "Name another folder with -o, or leave out --resume to start anew.";

std::string line_of(const Json& json) { return json_text(json, -1); }

/// Calls `visit(name, member)` for all that is stored as it is.
template <class AnySample, class Visit>
void for_each_member(AnySample& sample, Visit visit) {
  visit("sample", sample.number);
  visit("inputs", sample.inputs);
  visit("time", sample.time);
  visit("filled_fraction", sample.filled_fraction);
  visit("injected", sample.injected);
  visit("peak_pressure", sample.peak_pressure);
  visit("dry_volume", sample.dry_volume);
  visit("dry_spots", sample.dry_spots);
  visit("closures", sample.closures);
  visit("last_filled", sample.last_filled);
  visit("dry_nodes", sample.dry_nodes);
  visit("fault", sample.fault);
}

/// Null if it is nothing that we would write.
Json parse_line(std::string_view line) { return is_modest_json(line) ? Json::parse(line) : Json(); }

template <class T>
void read_value(const Json& json, T& value) {
  json.get_to(value);
}

/// The library would cast any number, whether or not it fits.
template <std::integral T>
void read_value(const Json& json, T& value) {
  const bool fits = json.is_number_unsigned()
                        ? std::in_range<T>(json.get<std::uint64_t>())
                        : json.is_number_integer() && std::in_range<T>(json.get<std::int64_t>());
  if (!fits) throw Json::out_of_range::create(406, "not a whole number in range", &json);
  json.get_to(value);
}

void read_value(const Json& json, std::vector<std::array<Index, 2>>& runs) {
  for (const Json& pair : json.get_ref<const Json::array_t&>()) {
    auto& run = runs.emplace_back();
    for (const int k : {0, 1}) read_value(pair.at(k), run[k]);
  }
}

std::optional<StudySample> parse_sample(std::string_view line) {
  try {
    const Json json = parse_line(line);
    StudySample sample;
    for_each_member(sample, [&](const char* name, auto& member) { read_value(json.at(name), member); });
    const auto* name = std::ranges::find(StudySample::ending_names, json.at("status").get<std::string>());
    if (name == StudySample::ending_names.end()) return std::nullopt;
    sample.ending = static_cast<StudySample::Ending>(name - StudySample::ending_names.begin());
    return sample;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

StudyHeader parse_header(const std::string& line, const std::string& place) {
  constexpr const char* cure = "Name another folder with -o, or remove the file.";
  try {
    const Json json = parse_line(line);
    if (json.at("format") != store_format) {
      throw InputError(place, fmt::format("the study is of format {}, and this wetout reads format {}. {}",
                                          json.at("format").dump(), store_format, cure));
    }
    StudyHeader header;
    read_value(json.at("seed"), header.seed);
    read_value(json.at("samples"), header.samples);
    read_value(json.at("case"), header.case_text);
    read_value(json.at("mesh_hash"), header.mesh_hash);
    return header;
  } catch (const Json::exception&) {
    throw InputError(place, fmt::format("this is not a study of wetout vary. {}", cure));
  }
}

/// The line of the case's [vary] with that key, if it has one.
std::string stated(const StudyHeader& header, const std::string& key) {
  const std::string& text = header.case_text;
  const std::size_t begin = text.find('\n' + key + " = ");
  return begin == std::string::npos ? "" : text.substr(begin, text.find('\n', begin + 1) - begin);
}

/// A stored study, read line by line. One that is absent has no lines.
class StoredLines {
 public:
  explicit StoredLines(const std::filesystem::path& path) : path_(path) {
    std::error_code absent;
    if (is_other(path, absent))
      throw InputError(path.string(),
                       "this is a pipe or a device. Name another folder with -o, or remove it.");
    const std::uintmax_t bytes = file_size(path, absent);
    if (absent) return;
    check_file_size(path, static_cast<double>(bytes), largest_file, "a study");
    file_.open(path, std::ios::binary);
  }

  /// With its line end, if it has one; empty once all are read.
  std::string next() {
    std::string line;
    std::streambuf& bytes = *file_.rdbuf();
    while (!line.ends_with('\n') && bytes.sgetc() != EOF) {
      line += static_cast<char>(bytes.sbumpc());
      if (line.size() <= longest_line) continue;
      throw InputError(path_.string(),
                       fmt::format("a line is over the limit of {} MB. Name another folder with "
                                   "-o, or remove the file.",
                                   longest_line / 1'000'000));
    }
    return line;
  }

  std::vector<StudySample> samples() {
    std::vector<StudySample> all;
    for (std::string line = next(); !line.empty(); line = next())
      std::ranges::move(parse_sample_lines(line), std::back_inserter(all));
    return all;
  }

 private:
  std::filesystem::path path_;
  std::ifstream file_;
};

/// Empty if they are of one study.
std::string difference(const StudyHeader& stored, const StudyHeader& wanted) {
  if (const auto lines = case_difference(stored.case_text, wanted.case_text))
    return "the case has changed since this study was begun." + *lines;
  if (stored.mesh_hash != wanted.mesh_hash)
    return "the mesh or a draping file has changed since this study was begun.";
  if (stored.seed != wanted.seed)
    return fmt::format("this study has the seed {}, and not {}.", stored.seed, wanted.seed);
  return "";
}

/// A sample that failed is tried again, since memory may have been short.
bool is_worth_keeping(const StudySample& sample, const StudyHeader& header) {
  const auto is_on_mesh = [&](std::array<Index, 2> run) {
    return run[0] >= 0 && run[1] > 0 && run[1] <= header.nodes - run[0];
  };
  return sample.ending != StudySample::Ending::failed && sample.number > 0 &&
         (sample.has_answer() ? count(sample.inputs) == header.inputs
                              : count(sample.inputs) <= header.inputs) &&
         std::ranges::all_of(sample.dry_nodes, is_on_mesh);
}

}  // namespace

std::string sample_lines(std::span<const StudySample> samples) {
  std::string lines;
  for (const StudySample& sample : samples) {
    Json json{{"status", sample.ending_name()}};
    for_each_member(sample, [&](const char* name, const auto& member) { json[name] = member; });
    lines += line_of(json);
  }
  return lines;
}

std::vector<StudySample> parse_sample_lines(std::string_view lines) {
  std::vector<StudySample> samples;
  for (std::size_t end = 0; (end = lines.find('\n')) != std::string_view::npos;
       lines.remove_prefix(end + 1)) {
    if (std::optional<StudySample> sample = parse_sample(lines.substr(0, end)))
      samples.push_back(std::move(*sample));
  }
  return samples;
}

void SampleStore::resume(StudyHeader& wanted, Given given) {
  bool is_found = false;
  std::string refusal;
  for (const char* name : {result_name::unfinished_samples, result_name::samples}) {
    const std::string place = (folder_ / name).string();
    StoredLines file(place);
    const std::string line = file.next();
    if (line.empty()) continue;
    const StudyHeader stored = parse_header(line, place + ":1");
    const auto holds = [&](bool is_given, const char* key) {
      return !is_found && !is_given && stated(stored, key) == stated(wanted, key);
    };
    StudyHeader merged = wanted;
    if (holds(given.seed, "seed")) merged.seed = stored.seed;
    if (holds(given.samples, "samples"))
      merged.samples = std::clamp(stored.samples, 1, Variation::most_samples);
    if (const std::string why = difference(stored, merged); !why.empty()) {
      if (refusal.empty()) refusal = fmt::format("{}: {} {}", place, why, start_anew);
      continue;
    }
    is_found = true;
    wanted = std::move(merged);
    for (StudySample& sample : file.samples()) {
      if (const int number = sample.number; is_worth_keeping(sample, wanted))
        samples_.emplace(number, std::move(sample));
    }
  }
  if (!is_found && !refusal.empty()) throw InputError(refusal);
}

void SampleStore::guard_unfinished(const StudyHeader& wanted) const {
  const std::string place = (folder_ / result_name::unfinished_samples).string();
  StoredLines file(place);
  const std::string line = file.next();
  if (line.empty() || !difference(parse_header(line, place + ":1"), wanted).empty()) return;
  if (const auto done = std::ranges::count_if(file.samples(), &StudySample::has_answer); done > 0) {
    throw InputError(place, fmt::format("this study was stopped after {} of its samples. Give --resume to go "
                                        "on, or remove the file to start anew.",
                                        done));
  }
}

std::string SampleStore::whole_text() const {
  std::string text = line_of({{"format", store_format},
                              {"seed", header_.seed},
                              {"samples", header_.samples},
                              {"mesh_hash", header_.mesh_hash},
                              {"case", header_.case_text}});
  for (const auto& [number, sample] : samples_) text += sample_lines({&sample, 1});
  return text;
}

void SampleStore::begin(const StudyHeader& header) {
  header_ = header;
  // The file that was resumed stays until all of it is in the new one.
  replace_file(folder_ / result_name::unfinished_samples, whole_text());
  file_.open(folder_ / result_name::unfinished_samples, std::ios::binary | std::ios::app);
}

void SampleStore::add(std::vector<StudySample> samples) {
  if (!(file_ << sample_lines(samples)).flush()) throw write_fault(folder_ / result_name::unfinished_samples);
  for (StudySample& sample : samples) {
    const int number = sample.number;
    samples_.emplace(number, std::move(sample));
  }
}

void SampleStore::finish(ResultFolder& results) {
  results.write_text(result_name::samples, whole_text());
  results.publish();
  file_.close();
  std::filesystem::remove(folder_ / result_name::unfinished_samples);
}

}  // namespace wetout
