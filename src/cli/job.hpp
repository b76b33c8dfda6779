#pragma once
#include <filesystem>

#include "solver/parallel/placement.hpp"
#include "solver/parallel/stopwatch.hpp"
#include "src/case/build_model.hpp"

// What the commands share that compute on a case.
namespace wetout {

struct JobArguments {
  std::filesystem::path case_file;
  std::filesystem::path output;  ///< empty for the default
  std::vector<std::string> overrides;
  PlanRequest plan;
  bool json = false;
};

std::filesystem::path output_folder(const JobArguments& arguments);

/// Times a stage of the run, and names it in the trace.
template <class Work>
auto stage(const Communicator& comm, const char* name, double& seconds, const Work& work) {
  struct Timer {
    double& total;
    Stopwatch watch{};
    ~Timer() { total += watch.seconds(); }
  } const timer{seconds};
  const Account::Phase phase(comm.account(), name);
  return work();
}

/// A case that is read, laid on its mesh, and given its ranks and devices.
struct Job {
  Case input;
  WholeMold mold;  ///< on the root, until the model is taken
  Unused unused;
  Placement placement;

  /// The idle ranks sleep meanwhile, and hear of bad input. Collective.
  void on_workers(const Communicator& comm, const std::function<void(const Communicator&)>& work) const;

  // Collective among the workers.
  [[nodiscard]] Model take_model(const Communicator& workers);
  void announce_mesh(const Communicator& workers, const Model& model) const;
  void announce_plan(const Communicator& workers) const;
};

/// Collective; throws InputError on all ranks.
/// @param as_read  if given, gets a copy of the bare mesh on the root
Job prepare_job(const Communicator& comm, const JobArguments& arguments, double& read_seconds,
                Mesh* as_read = nullptr);
/// The same for a case that need not come from a file. `read_case` is called on all ranks.
Job prepare_job(const Communicator& comm, const std::function<Case()>& read_case, const PlanRequest& request,
                double& read_seconds, Mesh* as_read = nullptr);

}  // namespace wetout
