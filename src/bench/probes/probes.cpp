#include "src/bench/probes/probes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mesh/input_error.hpp"
#include "solver/parallel/stopwatch.hpp"
#include "src/bench/probes/schedule.hpp"

namespace wetout {
namespace {

using namespace probes;

/// By the budget alone, not by the machine's speed, so that files with the same options compare.
const char* nas_class_for(double seconds) {
  return seconds < 2 ? "S" : seconds < 10 ? "W" : seconds < 200 ? "A" : "B";
}

/// Collective over the team.
Json to_entry(const Figure& figure, const std::string& device, const Team& team) {
  Json details = {{"ranks", team.comm.size()}};
  if (device == "cpu") details["threads"] = team.comm.combine(team.exec.launcher().workers);
  for (const auto& detail : figure.details) {
    std::visit([&](const auto& value) { details[detail.first] = value; }, detail.second);
  }
  return {{"name", figure.name},
          {"version", figure.version},
          {"device", device},
          {"problem", figure.problem},
          {"unit", figure.unit},
          {"median", median(figure.samples)},
          {"low", quantile(figure.samples, 0)},
          {"high", quantile(figure.samples, 1)},
          {"samples", figure.samples.size()},
          {"verified", !team.comm.any(!figure.verified)},
          {"details", details}};
}

/// Returns the job's entries on every rank.
Json run_job(const Communicator& comm, const Seat& seat, const Job& job, double seconds) {
  const std::vector<int> takes_part = comm.gather(static_cast<int>(job.exec != nullptr));
  MPI_Comm members = MPI_COMM_NULL;
  MPI_Comm_split(comm.handle(), job.exec != nullptr ? 0 : MPI_UNDEFINED, 0, &members);
  Json entries = Json::array();
  if (job.exec != nullptr) {
    int on_host = 0;
    for (int rank = 0; rank < comm.size(); ++rank) {
      if (seat.hosts[rank] == seat.hosts[comm.rank()]) on_host += takes_part[rank];
    }
    const Team team{Communicator(members), *job.exec, job.exec->is_gpu() ? 1 : on_host};
    for (const Figure& figure : job.run(team, seconds)) entries.push_back(to_entry(figure, job.device, team));
    MPI_Comm_free(&members);
  }
  std::string text = entries.dump();
  comm.broadcast(text,
                 static_cast<int>(std::find(takes_part.begin(), takes_part.end(), 1) - takes_part.begin()));
  return Json::parse(text);
}

}  // namespace

std::vector<std::string> probe_groups() {
  return {"stream", "dense", "nas_cg", "product", "link", "launch", "network", "noise", "overhead"};
}

Json run_probes(const Communicator& comm, const ProbeOptions& options) {
  const Stopwatch watch;
  const std::vector<std::string> groups = probe_groups();
  for (const std::string& name : options.only) {
    if (!std::ranges::contains(groups, name))
      throw InputError(
          fmt::format("there is no test \"{}\". The tests are: {}.", name, fmt::join(groups, ", ")));
  }
  const NasClass nas =
      nas_class(options.nas_class.empty() ? nas_class_for(options.seconds) : options.nas_class);

  const Seat seat = take_seat(comm, options.threads, options.use_gpu);
  std::vector<Job> jobs;
  double weight_left = 0;
  for (Job& job : list_jobs(comm, seat, nas)) {
    if (!std::ranges::contains(options.only.empty() ? groups : options.only, job.group) ||
        !comm.any(job.exec != nullptr))
      continue;
    weight_left += job.weight;
    jobs.push_back(std::move(job));
  }

  Json tests = Json::array();
  for (const Job& job : jobs) {
    constexpr double sampling_share = 0.8;  // the rest is for set-up and verification
    const double left = std::max(0.0, options.seconds - comm.value_of(0, watch.seconds()));
    for (Json& entry : run_job(comm, seat, job, sampling_share * left * job.weight / weight_left)) {
      tests.push_back(std::move(entry));
    }
    weight_left -= job.weight;
  }
  return tests;
}

}  // namespace wetout
