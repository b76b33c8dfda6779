// wetout for other programs: find_package(wetout), and link wetout::wetout. It needs C++17.
#pragma once
#include <mpi.h>

#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#pragma GCC visibility push(default)
namespace wetout {

/// What `wetout run` takes on its command line.
struct FillRequest {
  std::filesystem::path case_file = "case.toml";
  /// Stands for the file's text. The file then need not exist, but meshes are still looked for beside it.
  std::optional<std::string> case_text;
  std::vector<std::string> overrides;  ///< such as "gate.main.pressure=2 bar"
  std::filesystem::path output;        ///< the folder for the results; empty for the case's, ending in .out
  std::string device = "auto";         ///< or "cpu", "gpu" or "hybrid"
  int threads = 0;                     ///< of each rank; 0 to share out the cores
  std::string plan;                    ///< as --plan, such as "gpu:0,idle"; it overrules the device
  bool report = true;
};

struct FillResult {
  std::string status;               ///< "filled", "dry-spots", "stalled", "gelled" or "time-limit"
  std::optional<double> fill_time;  ///< [s]; none unless it filled
  double filled_fraction = 0;       ///< of the pores
  std::string summary_json;         ///< the text of summary.json
  std::filesystem::path output;
  std::vector<std::string> warnings;
};

/// The request, the case or the mesh is wrong. The message says where, and what to do.
class BadInput : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Fills a mold on this process alone, writes its results, and prints nothing. Calls from several threads
/// take turns. If MPI is not running, it is started, and ended when the program exits.
FillResult run_fill(const FillRequest& request);

/// The same on the ranks of `ranks`. Collective: all give the same request, and get the same result or the
/// same BadInput. Any other exception may come on one rank while the others wait, so answer it with
/// MPI_Abort.
FillResult run_fill(const FillRequest& request, MPI_Comm ranks);

}  // namespace wetout
#pragma GCC visibility pop
