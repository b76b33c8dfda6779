
#include <cstdlib>
#include <wetout/wetout.hpp>

#include "src/api/runtime.hpp"
#include "src/api/warnings.hpp"
#include "src/cli/plan_request.hpp"

namespace wetout {
namespace {

/// Keeps our messages apart from those that the caller has under way.
class Duplicate {
 public:
  explicit Duplicate(MPI_Comm original) { MPI_Comm_dup(original, &handle_); }
  Duplicate(const Duplicate&) = delete;
  Duplicate& operator=(const Duplicate&) = delete;
  ~Duplicate() {
    if (std::uncaught_exceptions() == 0)
      MPI_Comm_free(&handle_);  // it is collective, and the others may not come
  }

  [[nodiscard]] MPI_Comm handle() const { return handle_; }

 private:
  MPI_Comm handle_ = MPI_COMM_NULL;
};

Case read_case(const Communicator& comm, const FillRequest& request) {
  if (!request.case_text) return load_case(comm, request.case_file, request.overrides);
  Case input;
  comm.fail_together([&] { input = parse_case(*request.case_text, request.case_file, request.overrides); });
  return input;
}

FillResult fill_mold(const Communicator& comm, const FillRequest& request) {
  const Stopwatch since_start;
  const JobArguments arguments{request.case_file, request.output, request.overrides,
                               plan_request(request.device, request.threads, request.plan)};
  double read_seconds = 0;
  Job job = prepare_job(comm, [&] { return read_case(comm, request); }, arguments.plan, read_seconds);

  FillResult result;
  result.output = output_folder(arguments);
  std::string warnings;
  job.on_workers(comm, [&](const Communicator& workers) {
    RecordedFill recorded(workers, job, {result.output, request.report}, read_seconds, [](const Model&) {});
    warnings = json_text(warnings_of(job, recorded));
    while (!recorded.fill().ended()) recorded.step();
    result.summary_json = json_text(recorded.finish(since_start));
  });

  // Idle ranks have seen none of it.
  comm.broadcast(result.summary_json);
  comm.broadcast(warnings);
  Json::parse(warnings).get_to(result.warnings);
  const Json summary = Json::parse(result.summary_json);
  summary.at("status").get_to(result.status);
  summary.at("filled_fraction").get_to(result.filled_fraction);
  if (const Json& time = summary.at("fill_time"); !time.is_null()) result.fill_time = time.get<double>();
  return result;
}

}  // namespace

FillResult run_fill(const FillRequest& request) { return run_fill(request, MPI_COMM_SELF); }

FillResult run_fill(const FillRequest& request, MPI_Comm ranks) {
  if (ranks == MPI_COMM_NULL)
    throw BadInput("the communicator is MPI_COMM_NULL. Call run_fill only on its ranks.");
  const Turn turn;
  [[maybe_unused]] static const int registered = std::atexit(end_mpi);
  std::string fault;
  {
    const Duplicate own(ranks);
    try {
      return fill_mold(Communicator(own.handle()), request);
    } catch (const InputError& error) {
      fault = error.what();  // all ranks have it, so they can free the duplicate
    }
  }
  throw BadInput(fault);
}

}  // namespace wetout
