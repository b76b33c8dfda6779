#include "src/cli/partition.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "postprocess/json.hpp"
#include "postprocess/report/encoding.hpp"
#include "postprocess/result_folder.hpp"
#include "postprocess/result_name.hpp"
#include "postprocess/study/pictures.hpp"
#include "solver/flow/fields.hpp"
#include "src/cli/answer.hpp"
#include "src/cli/progress_bar.hpp"

namespace wetout {
namespace {

constexpr int most_listed_parts = 16;

std::vector<float> fill_for_arrivals(Fill& fill) {
  for (ProgressBar bar(true); !fill.ended(); fill.step())
    bar.show(fill.progress(), fill.state().resin / fill.extent().pores, fill.state().time);
  return arrival_times(fill);
}

/// At even steps in the number of wet nodes, as a fill's own steps nearly are.
std::vector<PartitionStudy::Moment> follow_front(std::span<const float> arrival,
                                                 std::span<const int> part_of_node, int parts) {
  constexpr int steps = 40;
  std::vector<std::pair<float, int>> wetted;
  for (Index node = 0; node < count(part_of_node); ++node) {
    if (!std::isnan(arrival[node])) wetted.emplace_back(arrival[node], part_of_node[node]);
  }
  std::ranges::stable_sort(wetted, {}, &std::pair<float, int>::first);
  std::vector<PartitionStudy::Moment> moments;
  PartitionStudy::Moment now{0, std::vector<Index>(parts)};
  for (std::size_t step = 0, next = 0; step <= steps; ++step) {
    for (; next < wetted.size() && (next * steps < step * wetted.size() || wetted[next].first <= now.time);
         ++next) {
      now.time = wetted[next].first;
      ++now.wet[wetted[next].second];
    }
    moments.push_back(now);
  }
  return moments;
}

Json as_json(const PartitionStudy& study, const std::string& partitioner) {
  Json json{{"parts", Json::array()},
            {"edge_cut", study.edge_cut},
            {"imbalance", study.imbalance()},
            {"partitioner", partitioner},
            {"bytes_per_exchange", study.bytes_per_exchange()},
            {"messages", Json::array()},
            {"wet_balance", study.wet_balance()},
            {"wet_load", Json::array()}};
  for (const auto& [nodes, halo, neighbours] : study.parts)
    json["parts"].push_back({{"nodes", nodes}, {"halo", halo}, {"neighbours", neighbours}});
  for (const auto& [from, to, values] : study.messages)
    json["messages"].push_back({{"from", from}, {"to", to}, {"values", values}});
  for (const auto& [time, wet] : study.moments) json["wet_load"].push_back({{"time", time}, {"nodes", wet}});
  return json;
}

std::string in_words(const PartitionStudy& study, const std::string& method) {
  using Part = PartitionStudy::Part;
  std::string text =
      fmt::format("{}:\n  {:>7} {:>8} {:>7} {:>11}\n", method, "part", "nodes", "halo", "neighbours");
  const auto add_row = [&](const auto& name, const Part& part) {
    text += fmt::format("  {:>7} {:>8} {:>7} {:>11}\n", name, part.nodes, part.halo, part.neighbours);
  };
  if (count(study.parts) <= most_listed_parts) {
    for (int p = 0; p < count(study.parts); ++p) add_row(p, study.parts[p]);
  } else {
    const auto extremes = [&](auto pick) {
      const auto of = [&](auto member) { return pick(study.parts, {}, member).*member; };
      return Part{of(&Part::nodes), of(&Part::halo), of(&Part::neighbours)};
    };
    add_row("fewest", extremes(std::ranges::min));
    add_row("most", extremes(std::ranges::max));
  }
  if (const auto empty = std::ranges::count(study.parts, 0, &Part::nodes); empty > 0)
    text += fmt::format("The mesh is too small for METIS to feed every part: {} are empty.\n", empty);
  return text + fmt::format(
                    "Edge cut: {}. Imbalance: {:.1f}%.\n"
                    "One exchange of doubles: {:.0f} bytes in {} messages.\n"
                    "Wet balance: {:.0f}%, the mean part's wet nodes over the busiest's during the fill.\n",
                    study.edge_cut, 100 * study.imbalance(), study.bytes_per_exchange(),
                    study.messages.size(), 100 * study.wet_balance());
}

void partition_alone(const Communicator& alone, const PartitionArguments& arguments) {
  double seconds = 0;
  Job job = prepare_job(alone, arguments, seconds);
  const Model model = model_in_parts(job.input, std::move(job.mold), arguments.parts);
  const std::filesystem::path folder = output_folder(arguments);
  std::optional<ResultFolder> results;
  if (arguments.pictures)
    results.emplace(alone, folder, std::vector<std::string>{result_name::subdomains, result_name::wet_load});
  job.announce_mesh(alone, model);

  Executor& exec = *job.placement.exec;
  Network network = assemble_network(alone, exec, model);
  PartitionStudy study = study_partition(to_csr(network.conductance), model.parts, arguments.parts);
  Fill fill(alone, exec, model, std::move(network));
  const std::vector<float> arrival = fill_for_arrivals(fill);
  study.moments = follow_front(arrival, model.parts, arguments.parts);

  const char* partitioner = partitioner_names[static_cast<std::size_t>(job.input.cutting.partitioner)];
  const std::string method =
      fmt::format("{} part{} by {}", arguments.parts, arguments.parts == 1 ? "" : "s", partitioner);
  std::string text = in_words(study, method);
  if (results) {
    const Scene scene = collect_scene(alone, model, arguments.case_file.stem(), model.parts);
    results->write_text(result_name::subdomains, encode_png(draw_subdomains(scene, study, method)));
    results->write_text(result_name::wet_load, encode_png(draw_wet_load(scene, study, arrival, method)));
    results->publish();
    text += fmt::format("Pictures: {} and {}\n", (folder / result_name::subdomains).string(),
                        (folder / result_name::wet_load).string());
  }
  print_answer(text, as_json(study, partitioner), arguments.json);
}

}  // namespace

void partition(const Communicator& comm, const PartitionArguments& arguments) {
  comm.fail_together([&] {
    if (comm.is_root()) partition_alone(Communicator(MPI_COMM_SELF), arguments);
  });
}

}  // namespace wetout
