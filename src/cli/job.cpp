#include "src/cli/job.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <cmath>
#include <utility>

#include "solver/linear/speed_test.hpp"
#include "src/case/model_size.hpp"
#include "src/case/plan_for_case.hpp"
#include "src/cli/plan_request.hpp"

namespace wetout {
namespace {

WholeMold read_mold(const Communicator& comm, const Case& input, Mesh* as_read) {
  const auto load = [&] {
    std::error_code is_a_shape;
    const std::uintmax_t bytes = std::filesystem::file_size(input.mesh.name, is_a_shape);
    if (is_a_shape) return input.mesh.load();
    const Account::Entry entry(comm.account(), Activity::io, static_cast<double>(bytes));
    return input.mesh.load();
  };
  WholeMold mold;
  comm.fail_together([&] {
    if (!comm.is_root()) return;
    Mesh mesh = load();
    if (as_read != nullptr) *as_read = mesh;
    mold = lay_case_on_mesh(input, std::move(mesh));
  });
  return mold;
}

}  // namespace

std::filesystem::path output_folder(const JobArguments& arguments) {
  if (!arguments.output.empty()) return arguments.output;
  std::filesystem::path folder = arguments.case_file;
  if (folder.extension() == ".toml") folder.replace_extension();
  return folder += ".out";
}

Job prepare_job(const Communicator& comm, const JobArguments& arguments, double& read_seconds,
                Mesh* as_read) {
  const auto read_case = [&] { return load_case(comm, arguments.case_file, arguments.overrides); };
  return prepare_job(comm, read_case, arguments.plan, read_seconds, as_read);
}

Job prepare_job(const Communicator& comm, const std::function<Case()>& read_case, const PlanRequest& request,
                double& read_seconds, Mesh* as_read) {
  check_request(comm, request);
  // While the root reads and partitions, the other ranks sleep.
  const HostShare share = share_host(comm);
  omp_set_num_threads(threads_asked_for(request, share, share.cores));
  Case input = stage(comm, "read", read_seconds, read_case);
  check_shape_size(input, comm.size());
  WholeMold mold = stage(comm, "read", read_seconds, [&] { return read_mold(comm, input, as_read); });

  const GlobalIndex nodes = std::llround(comm.combine(mold.nodes_to_come));
  const Plan plan = plan_for_case(comm, request, input, nodes);
  check_model_size(comm, input, mold);  // first, since no memory would cure it
  check_memory(comm, input, plan, nodes);
  const Unused unused = mold.unused;
  return {std::move(input), std::move(mold), unused, place(comm, plan, nodes, measure_solver_speed)};
}

void Job::on_workers(const Communicator& comm, const std::function<void(const Communicator&)>& work) const {
  comm.fail_together([&] {
    if (placement.workers) work(*placement.workers);
  });
}

Model Job::take_model(const Communicator& workers) {
  if (!workers.is_root()) omp_set_num_threads(placement.threads);
  Model model = distribute_model(workers, input, std::move(mold), placement.shares());
  omp_set_num_threads(placement.threads);
  return model;
}

void Job::announce_mesh(const Communicator& workers, const Model& model) const {
  const GlobalIndex nodes = workers.combine(GlobalIndex{model.subdomain.owned()});
  if (!workers.is_root()) return;
  fmt::print(stderr, "Mesh: {}, {} nodes{}.\n", input.mesh.name, nodes,
             model.columns.any() ? ", with plies resolved" : "");
  if (unused.elements > 0) fmt::print(stderr, "{}\n", unused.in_words());
}

void Job::announce_plan(const Communicator& workers) const {
  if (!workers.is_root()) return;
  const Plan& plan = placement.plan;
  fmt::print(stderr, "Running on {}{}{}.\n",
             workers.size() == 1 ? "the " : fmt::format("{} ranks; the first: ", workers.size()),
             placement.exec->description(), plan.remark.empty() ? "" : ": " + plan.remark);
  fmt::print(stderr, "Plan: --plan '{}' --halo {}\n", plan.text(),
             halo_route_names[std::to_underlying(plan.halo)]);
}

}  // namespace wetout
