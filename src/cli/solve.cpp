#include "src/cli/solve.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "postprocess/account_json.hpp"
#include "postprocess/report/encoding.hpp"
#include "postprocess/result_folder.hpp"
#include "postprocess/result_name.hpp"
#include "postprocess/study/pictures.hpp"
#include "solver/flow/cold_solve.hpp"
#include "solver/linear/spectrum.hpp"
#include "src/cli/answer.hpp"

namespace wetout {
namespace {

constexpr int most_panels = 100;

/// Each iteration of a short solve; of a long one the first 24, and some spread over the rest.
std::vector<int> choose_panels(const std::vector<int>& asked, int iterations) {
  constexpr int first_ones = 24;
  constexpr int spread = 12;
  const int first = asked.empty() ? 0 : std::min(asked.front(), iterations);
  const int last = std::min(asked.empty() ? first_ones - 1 : asked.back(), iterations);
  std::vector<int> shown(last - first + 1);
  std::ranges::iota(shown, first);
  for (int k = 1; asked.empty() && k <= spread; ++k) {
    const int next = last + (iterations - last) * k / spread;
    if (next > shown.back()) shown.push_back(next);
  }
  return shown;
}

std::string describe_method(const Communicator& comm, const Model& model) {
  const SolverOptions& options = model.solver;
  std::string name = preconditioning_names[static_cast<std::size_t>(options.preconditioner)];
  if (options.preconditioner == Preconditioning::none) return "no preconditioner";
  if (!options.uses_subdomains()) return name;
  std::vector<int> own = model.parts;
  std::ranges::sort(own);
  const auto subdomains = comm.combine(std::unique(own.begin(), own.end()) - own.begin());
  name +=
      fmt::format(", {} subdomain{}, overlap {}", subdomains, subdomains == 1 ? "" : "s", options.overlap);
  if (options.preconditioner == Preconditioning::schwarz) return name;
  return fmt::format("{}, {} coarse space", name,
                     coarse_function_names[static_cast<std::size_t>(options.coarse_functions)]);
}

/// Solves again, now that the answer is known. Only the root gets the picture.
std::optional<Image> draw_errors(const Communicator& comm, const Model& model, ColdSolve& problem,
                                 int iterations, const std::string& method, const SolveArguments& arguments) {
  std::vector<int> parts = model.parts;
  if (!model.solver.uses_subdomains() && comm.size() > 1) parts.assign(model.subdomain.owned(), comm.rank());
  const Scene scene = collect_scene(comm, model, arguments.case_file.stem(), std::move(parts));
  // Far beyond the tolerance, or the last errors would read as zero.
  try {
    problem.solve(std::max(1e-4 * arguments.tolerance, 1e-16));
  } catch (const NoConvergence&) {  // a weak method may not get so far, on any rank; its best must do
  }
  const std::vector<double> answer = problem.z();
  std::vector<float> whole = comm.collect(std::vector<float>(answer.begin(), answer.end()));
  const std::vector<int> shown = choose_panels(arguments.shown, iterations);
  std::optional<ErrorSheet> sheet;
  if (comm.is_root()) sheet.emplace(scene, method, whole, count(shown));
  if (sheet && shown.front() == 0) sheet->add(0, whole);
  problem.solve(arguments.tolerance, [&](int done) {
    if (!std::ranges::binary_search(shown, done)) return;
    const std::vector<double> guess = problem.z();
    std::vector<float> error(guess.size());
    for (Index node = 0; node < count(error); ++node)
      error[node] = static_cast<float>(answer[node] - guess[node]);
    whole = comm.collect(std::move(error));
    if (sheet) sheet->add(done, whole);
  });
  return sheet ? std::optional(sheet->finish()) : std::nullopt;
}

/// What one solve shows.
struct Findings {
  std::string method;
  GlobalIndex unknowns = 0;
  std::vector<double> residuals{1};
  Spectrum spectrum{};
  double largest_z = 0, setup_seconds = 0, solve_seconds = 0;
  Spending spent{};  ///< by the root, in the solve

  [[nodiscard]] int iterations() const { return count(residuals) - 1; }
};

void measure(const Communicator& comm, ColdSolve& problem, double tolerance, Findings& found) {
  found.unknowns = comm.value_of(0, problem.unknowns());  // which lines the ranks up for the clock
  const Spending before = comm.account().spending();
  const auto iterations =
      stage(comm, "cold solve", found.solve_seconds, [&] { return problem.solve(tolerance); });
  found.spent = comm.account().spending().add(before, -1);
  found.spectrum = estimate_spectrum(iterations);
  for (const auto& iteration : iterations) found.residuals.push_back(iteration.residual);
  const std::vector<double> z = problem.z();
  found.largest_z = comm.combine(Largest{z.empty() ? 0 : std::ranges::max(z)}).value;
}

std::string in_words(const Findings& found, bool has_ranks) {
  const int iterations = found.iterations();
  const Spending::Item& halo = found.spent[Activity::halo];
  const double bytes = found.spent[Activity::kernels].bytes;
  std::string text = fmt::format(
      "CG with {}, on {} unknowns:\n"
      "  {} iteration{} to a residual of {:.1e}. The largest z is {:.6g}.\n"
      "  Condition number: {:.4g}, from eigenvalues between {:.3g} and {:.3g}.\n",
      found.method, found.unknowns, iterations, iterations == 1 ? "" : "s", found.residuals.back(),
      found.largest_z, found.spectrum.condition(), found.spectrum.smallest, found.spectrum.largest);
  if (has_ranks) {
    text += fmt::format(
        "  Rank 0, in an iteration: {:.1f} exchanges that send {:.0f} bytes in all, and {:.1f} sums.\n",
        halo.calls / iterations, halo.bytes / iterations,
        found.spent[Activity::reductions].calls / iterations);
  }
  return text + fmt::format(
                    "  Seconds: {:.3g} to set up, {:.3g} to solve. {} kernels move {:.3g} MB an iteration, "
                    "at {:.3g} GB/s.\n",
                    found.setup_seconds, found.solve_seconds, has_ranks ? "Its" : "The",
                    bytes / iterations / 1e6, bytes / found.spent.solver_seconds / 1e9);
}

Json as_json(const Findings& found) {
  return {{"iterations", found.iterations()},
          {"residuals", found.residuals},
          {"condition", found.spectrum.condition()},
          {"seconds", {{"setup", found.setup_seconds}, {"solve", found.solve_seconds}}},
          {"eigenvalues", {found.spectrum.smallest, found.spectrum.largest}},
          {"unknowns", found.unknowns},
          {"largest_z", found.largest_z},
          {"method", found.method},
          {"account", found.spent}};
}

void study(const Communicator& comm, Job& job, const SolveArguments& arguments) {
  const Model model = job.take_model(comm);
  const std::filesystem::path folder = output_folder(arguments);
  std::optional<ResultFolder> results;
  if (arguments.pictures)
    results.emplace(comm, folder, std::vector<std::string>{result_name::residuals, result_name::errors});
  job.announce_mesh(comm, model);
  job.announce_plan(comm);

  Executor& exec = *job.placement.exec;
  Workspace work(comm, exec, model, assemble_network(comm, exec, model));
  exec.synchronize();
  Findings found{describe_method(comm, model)};
  ColdSolve problem = stage(comm, "set-up", found.setup_seconds, [&] { return ColdSolve(work); });
  if (problem.unknowns() == 0)
    throw InputError(arguments.case_file.string(),
                     "no gate reaches any fabric, so there is nothing to solve. See wetout check.");
  measure(comm, problem, arguments.tolerance, found);

  std::string text = in_words(found, comm.size() > 1);
  if (results) {
    if (const auto errors = draw_errors(comm, model, problem, found.iterations(), found.method, arguments)) {
      results->write_text(result_name::residuals,
                          encode_png(draw_residuals(arguments.case_file.stem(), found.method, found.residuals,
                                                    found.spectrum.condition())));
      results->write_text(result_name::errors, encode_png(*errors));
      results->publish();
    }
    text += fmt::format("Pictures: {} and {}\n", (folder / result_name::residuals).string(),
                        (folder / result_name::errors).string());
  }
  if (comm.is_root()) print_answer(text, as_json(found), arguments.json);
}

}  // namespace

void solve(const Communicator& comm, const SolveArguments& arguments) {
  if (!(arguments.tolerance >= 1e-14 && arguments.tolerance < 1))
    throw InputError(fmt::format("--tol {} must be at least 1e-14, and under 1.", arguments.tolerance));
  const std::vector<int>& shown = arguments.shown;
  if (!shown.empty() && (shown.back() < shown.front() || shown.back() - shown.front() >= most_panels)) {
    throw InputError(
        fmt::format("--show takes a first and a last iteration, for at most {} pictures, as in --show 0,11.",
                    most_panels));
  }
  double seconds = 0;
  Job job = prepare_job(comm, arguments, seconds);
  job.on_workers(comm, [&](const Communicator& workers) { study(workers, job, arguments); });
}

}  // namespace wetout
