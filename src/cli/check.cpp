#include "src/cli/check.hpp"

#include <fmt/format.h>
#include <omp.h>
#include <strings.h>

#include "mesh/formats/read_mesh.hpp"
#include "postprocess/json.hpp"
#include "postprocess/spoken.hpp"
#include "solver/flow/estimate.hpp"
#include "solver/linear/speed_test.hpp"
#include "solver/parallel/placement.hpp"
#include "src/case/build_model.hpp"
#include "src/case/model_size.hpp"
#include "src/cli/findings.hpp"

namespace wetout {
namespace {

/// What a case adds to the findings about its mesh.
struct CaseFindings {
  std::string text;
  Json json = Json::object();
};

void print(const CheckArguments& arguments, const Findings& findings, const CaseFindings& more = {}) {
  Json json = findings_json(findings);
  json.update(more.json);
  fmt::print(
      "{}", arguments.json ? json_text(json) : contents_text(findings) + more.text + problems_text(findings));
}

CaseFindings describe(const Communicator& comm, const Case& input, const Model& model,
                      const Estimate& estimate) {
  const GlobalIndex nodes = comm.combine(GlobalIndex{model.subdomain.owned()});
  const GlobalIndex elements = comm.combine(GlobalIndex{model.cells().size()});
  const Vec3 last = estimate.last_filled;
  const std::string time =
      estimate.fill_time
          ? fmt::format("about {}, last at {}", spoken_time(*estimate.fill_time), spoken_point(last))
          : "none: the mold will not fill, and a run says why";
  return {
      fmt::format("The case, with the mesh in {}\n  Model     {} nodes, {} elements{}\n  Resin     {} to "
                  "fill the pores\n"
                  "  Fill time {}{}\n",
                  input.mesh.unit.name, nodes, elements, model.columns.any() ? ", with plies resolved" : "",
                  spoken_volume(estimate.extent.pores), time,
                  estimate.fill_time && model.process.has_air() ? ", if no air is trapped" : ""),
      {{"unit", input.mesh.unit.name},
       {"model", {{"nodes", nodes}, {"elements", elements}}},
       {"resin_volume", estimate.extent.pores},
       {"estimated_fill_time", or_null(estimate.fill_time)},
       {"last_filled", estimate.fill_time ? Json(last) : Json()}}};
}

/// Adds to the problems on the way, and throws InputError where a run would.
CaseFindings try_case(const Communicator& comm, const Case& input, Mesh mesh,
                      std::vector<Problem>& problems) {
  const HostShare share = share_host(comm);
  if (std::getenv("OMP_NUM_THREADS") == nullptr) omp_set_num_threads(share.threads);
  WholeMold mold;
  comm.fail_together([&] {
    try {
      if (comm.is_root()) mold = lay_case_on_mesh(input, std::move(mesh));
    } catch (const BareElements& bare) {
      problems.push_back({problem_kinds::no_preform, bare.unused.in_words(), bare.unused.first});
      throw;
    }
  });
  if (mold.unused.elements > 0)
    problems.push_back({problem_kinds::no_preform, mold.unused.in_words(), mold.unused.first});

  const GlobalIndex nodes = std::llround(comm.combine(mold.nodes_to_come));
  Plan plan = choose_plan(comm, {}, nodes);
  if (count(plan.workers()) < comm.size())
    plan = choose_plan(comm, {Device::cpu}, nodes);  // all go on together
  check_model_size(comm, input, mold);
  check_memory(comm, input, plan, nodes);
  const Placement placement = place(comm, plan, nodes, measure_solver_speed);
  Model model = distribute_model(comm, input, std::move(mold), placement.shares());
  model.solver = {};
  const Estimate estimate = estimate_fill(comm, *placement.exec, model);
  if (estimate.cut_off) {
    problems.push_back(
        {problem_kinds::unreachable,
         fmt::format(
             "No resin can get to {} of the pores. They are not joined to a gate, or lie behind a vent.",
             spoken_volume(estimate.extent.cut_off_pores)),
         *estimate.cut_off});
  }
  return describe(comm, input, model, estimate);
}

void check_case(const Communicator& comm, const CheckArguments& arguments) {
  const Case input = load_case(comm, arguments.file, arguments.overrides);
  check_shape_size(input, comm.size());
  Mesh mesh;
  Findings findings;
  comm.fail_together([&] {
    if (!comm.is_root()) return;
    mesh = input.mesh.load();
    findings = examine(mesh, input.mesh.name, Unit{"m", 1});
  });
  try {
    const CaseFindings more = try_case(comm, input, std::move(mesh), findings.problems);
    if (comm.is_root()) print(arguments, findings, more);
  } catch (const InputError&) {
    if (comm.is_root() && !findings.problems.empty()) print(arguments, findings);
    throw;
  }
}

}  // namespace

void check(const Communicator& comm, const CheckArguments& arguments) {
  if (strcasecmp(arguments.file.extension().c_str(), ".toml") == 0) return check_case(comm, arguments);
  if (!arguments.overrides.empty())
    throw InputError("--set changes a case, whose name ends in .toml, and this is a mesh.");
  comm.fail_together([&] {
    if (comm.is_root()) print(arguments, examine(read_mesh(arguments.file), arguments.file.string()));
  });
}

}  // namespace wetout
