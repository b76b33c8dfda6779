#include "src/cli/vary.hpp"

#include <fmt/format.h>
#include <omp.h>
#include <unistd.h>

#include "mesh/formats/text.hpp"
#include "postprocess/report/encoding.hpp"
#include "postprocess/result_name.hpp"
#include "postprocess/spoken.hpp"
#include "src/cli/answer.hpp"
#include "src/cli/plan_request.hpp"
#include "src/cli/stop_signal.hpp"
#include "src/vary/dealing.hpp"
#include "src/vary/documents.hpp"
#include "src/vary/map_picture.hpp"
#include "src/vary/store.hpp"
#include "src/vary/tables.hpp"

namespace wetout {
namespace {

/// What the root tells the other ranks.
struct Task {
  std::uint32_t seed = 0;
  int samples = 0;
  std::vector<int> missing;
};

Task open_study(const Sampler& sampler, const VaryArguments& arguments, SampleStore& store) {
  const Variation& variation = sampler.nominal_case().variation;
  StudyHeader header{arguments.seed < 0 ? variation.seed : static_cast<std::uint32_t>(arguments.seed),
                     arguments.samples > 0 ? arguments.samples : variation.samples,
                     sampler.nominal_case().understood,
                     sampler.mesh_hash(),
                     sampler.nominal_model().subdomain.owned(),
                     count(variation.keys) + count(variation.fields)};
  if (arguments.resume) {
    store.resume(header, {arguments.seed >= 0, arguments.samples > 0});
  } else {
    store.guard_unfinished(header);
  }
  store.begin(header);
  Task task{header.seed, header.samples, {}};
  for (int number = 1; number <= task.samples; ++number) {
    if (!store.samples().contains(number)) task.missing.push_back(number);
  }
  if (arguments.resume) {
    fmt::print(stderr, "Resuming: {} of {} samples are stored.\n",
               spoken_count(task.samples - count(task.missing)), spoken_count(task.samples));
  }
  return task;
}

/// Returns how the samples were computed.
Json fill_samples(const Communicator& comm, const Sampler& sampler, const Task& task, CrewPlan plan,
                  SampleStore& store) {
  const int lanes = comm.combine(plan.lanes);
  const int gpus = comm.combine(plan.gpu == Plan::no_gpu ? 0 : plan.lanes);
  const char* device = gpus == 0 ? "cpu" : gpus == lanes ? "gpu" : "hybrid";
  const int wanted = count(task.missing);
  if (comm.is_root() && wanted > 0) {
    fmt::print(stderr, "Filling {} sample{} of {} nodes from the seed {}, {} at a time on the {}.\n",
               spoken_count(wanted), wanted == 1 ? "" : "s",
               spoken_count(sampler.nominal_model().subdomain.owned()), task.seed, lanes,
               gpus == 0       ? "CPU"
               : gpus == lanes ? "GPU"
                               : "CPU and the GPU");
  }
  const bool on_terminal = comm.is_root() && isatty(STDERR_FILENO) != 0;
  constexpr const char* wipe_line = "\r\x1b[K";
  const Stopwatch watch;
  Crew crew(sampler, task.seed, plan);
  int done = 0;
  if (comm.is_root()) acknowledge_stops();
  const bool is_done =
      deal_samples(comm, crew, task.missing, is_asked_to_stop, [&](std::vector<StudySample> ended) {
        done += count(ended);
        store.add(std::move(ended));
        if (!on_terminal) return;
        fmt::print(stderr, "{}{} of {} samples, about {} left", wipe_line, done, wanted,
                   spoken_time(std::ceil(watch.seconds() * (wanted - done) / std::max(done, lanes))));
      });
  if (on_terminal) std::fputs(wipe_line, stderr);
  if (!is_done) {
    if (comm.is_root()) {
      fmt::print(stderr, "Stopped with {} of {} samples stored. Run it again with --resume to go on.\n",
                 spoken_count(task.samples - wanted + done), spoken_count(task.samples));
    }
    throw Stopped();
  }
  const SampleSeconds spent = comm.combine(crew.seconds());
  const double each = 1.0 / std::max(wanted, 1);
  return {
      {"run", {{"ranks", comm.size()}, {"side_by_side", lanes}, {"device", device}, {"computed", wanted}}},
      {"seconds",
       {{"each_sample",
         {{"model", each * spent.model},
          {"fields", each * spent.fields},
          {"assemble", each * spent.assemble},
          {"fill", each * spent.fill},
          {"conclude", each * spent.conclude}}},
        {"samples", watch.seconds()}}}};
}

std::vector<StudySample> first_samples(const SampleStore& store, int wanted, const std::string& place) {
  std::vector<StudySample> samples;
  for (int number = 1; number <= wanted; ++number) samples.push_back(store.samples().at(number));
  if (std::ranges::any_of(samples, &StudySample::has_answer)) return samples;
  const std::string fault = "no sample gave an answer. The first: " + samples.front().fault;
  if (samples.front().ending == StudySample::Ending::invalid) throw InputError(place, fault);
  throw std::runtime_error(fault);
}

void publish(const Sampler& sampler, const Task& task, const Json& facts, const VaryArguments& arguments,
             SampleStore& store, ResultFolder& results, const Stopwatch& since_start) {
  const Case& input = sampler.nominal_case();
  const std::vector<StudySample> samples = first_samples(store, task.samples, arguments.case_file.string());
  const std::string name = valid_utf8(arguments.case_file.stem().string());
  const Scene scene = collect_scene(Communicator(MPI_COMM_SELF), sampler.nominal_model(), name, {});
  const StudyFindings findings = find_in_samples(input.variation, samples, scene.mesh.points);
  const std::string map = encode_png(draw_dry_map(scene, findings, samples));
  Json summary = findings_as_json(findings, task.seed);
  summary["mesh"] = {{"nodes", scene.mesh.points.size()}, {"elements", scene.mesh.elements.size()}};
  results.write_text(result_name::sample_table, samples_csv(findings, samples));
  results.write_text(result_name::statistics, statistics_csv(findings));
  results.write_text(result_name::dry_table, dry_nodes_csv(findings, scene.mesh.points));
  results.write_text(result_name::dry_map, map);
  results.write_text(result_name::vary_page, study_page(name, findings, summary, input.understood, map));
  summary.update(facts);
  summary["seconds"]["total"] = since_start.seconds();
  results.write_text(result_name::vary_summary, json_text(summary));
  store.finish(results);

  const auto path = [&](const char* file) { return (output_folder(arguments) / file).string(); };
  const std::string text =
      fmt::format("{}\nReport: {}\nResults: {}, and a row for each sample in {}.\n",
                  fmt::join(findings_in_words(findings), "\n  "), path(result_name::vary_page),
                  path(result_name::vary_summary), path(result_name::sample_table));
  print_answer(text, summary, arguments.json);
}

}  // namespace

void vary(const Communicator& comm, const VaryArguments& arguments, const Stopwatch& since_start) {
  check_request(comm, arguments.plan);
  const HostShare share = share_host(comm);
  omp_set_num_threads(threads_asked_for(arguments.plan, share, share.threads));
  const Sampler sampler(comm, arguments.case_file, arguments.overrides);
  if (comm.size() > 1) {
    const std::uint64_t hash = sampler.mesh_hash();
    if (comm.any(hash != comm.value_of(0, hash)))
      throw InputError(sampler.nominal_case().mesh.place,
                       "the ranks read different meshes. Give every host the same files.");
  }
  // A plan that is refused must not cost an unfinished study its file.
  std::ignore = plan_crew(comm, arguments.plan, sampler, Variation::most_samples);
  std::vector<std::string> names{result_name::sample_table, result_name::statistics,
                                 result_name::dry_table,    result_name::dry_map,
                                 result_name::vary_page,    result_name::vary_summary};
  if (!arguments.resume)
    names.emplace_back(result_name::samples);  // or else the store says what is wrong with it
  ResultFolder results(comm, output_folder(arguments), names);
  SampleStore store(output_folder(arguments));
  Task task;
  comm.fail_together([&] {
    if (comm.is_root()) task = open_study(sampler, arguments, store);
  });
  task.seed = comm.value_of(0, task.seed);
  comm.broadcast(task.missing);
  const CrewPlan plan = plan_crew(comm, arguments.plan, sampler, count(task.missing));
  const Json facts = fill_samples(comm, sampler, task, plan, store);
  comm.fail_together([&] {
    if (comm.is_root()) publish(sampler, task, facts, arguments, store, results, since_start);
  });
}

}  // namespace wetout
