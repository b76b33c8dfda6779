#pragma once
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "mesh/input_error.hpp"
#include "mesh/shell_sides.hpp"
#include "solver/flow/fill_partition.hpp"
#include "solver/parallel/communicator.hpp"
#include "src/case/scatter.hpp"
#include "src/case/units.hpp"

// A case file as read: in SI units and checked as far as that is possible without the mesh. Each
// `place` is "file:line", for the faults that only the mesh can show.
namespace wetout {

struct MeshSource {
  std::string name;            ///< for messages
  std::function<Mesh()> load;  ///< in metres, and not yet refined; throws InputError
  Unit unit{"m", 1};           ///< of the file's coordinates
  int refine = 0;              ///< how often to halve every edge
  std::string place{};
  double known_elements = 0;  ///< once refined, of a built-in shape; a file's are not known until it is read
};

/// Where something lies. At most one of the groups, the box, `at` and the points is given.
struct Selection {
  std::vector<std::string> groups;
  std::optional<Box> box;
  std::optional<Vec3> at;
  std::vector<Vec3> points;  ///< of a line that follows the nearest edges
  double radius = 0;
  std::string place, radius_place;
};

/// A direction that only the mesh can give: from a draping file, or the normal of the nearest of some faces.
struct ListedDirection {
  std::filesystem::path file;
  std::string faces;
  std::string place;
};

struct CasePly {
  Fabric fabric;
  int permeabilities = 1;  ///< how many were given
  bool is_core = false;
  bool has_cells = false;
  bool from_library = false;
  std::string place, thickness_place, direction_place, compaction_place;  ///< empty for a key that is absent
};

struct CasePreform {
  Selection on;                ///< nothing means all solids, or all shells if there are none
  std::vector<CasePly> plies;  ///< one for a preform that lists none
  bool adds = false;
  std::optional<bool> resolve;
  std::optional<Facing> toward;
  std::string place, normal_place, toward_place;
  std::optional<InputError> not_for_solids;  ///< about the first key that only shells can have
};

struct CaseRunner {
  std::string name;
  Selection on;
  double diameter = 0;        ///< of a hose, or zero
  double gap = 0, depth = 0;  ///< a depth of zero is that of the preform beside it
  Layer layer = Layer::top;
  int fabric_name = 0;  ///< of a gap that is a sheet
  std::string place;
};

/// Where one of the process's ports is.
struct CasePort {
  Selection on;
  Layer layer = Layer::all;
  std::string place;  ///< of its pressure
  bool has_level = false;
};

struct CaseSensor {
  std::string name;
  Vec3 at;
  std::optional<Layer> layer;
  std::string place;
};

/// How the mesh is to be cut.
struct Cutting {
  static constexpr int usual_subdomains = 16, most_subdomains = 10'000;
  Partitioner partitioner = Partitioner::metis_balanced;
  std::optional<int> subdomains;  ///< of Schwarz's
  std::string place;              ///< of those, or else of the preconditioner
};

struct Case {
  MeshSource mesh;
  Process process;  ///< but for what only the mesh can give: the gates' heights and the direction of opening
  std::vector<CasePreform> preforms;
  std::vector<std::string> fabric_names{""};
  std::vector<ListedDirection> listed_directions;
  std::vector<CaseRunner> runners;
  std::vector<CasePort> ports;
  std::vector<CaseSensor> sensors;
  RunOptions run;
  SolverOptions solver;
  std::string product_place;
  Cutting cutting;
  std::vector<double> output_times;  ///< ascending; empty for frames spread over the fill
  bool report = true;
  Variation variation;
  std::string understood;  ///< a case file that says the same in SI units, overrides included

  int add_fabric_name(std::string name) {
    fabric_names.push_back(std::move(name));
    return count(fabric_names) - 1;
  }

  /// Such as `gate "main"`.
  [[nodiscard]] std::string port_title(int p) const {
    return (process.is_gate(p) ? "gate \"" : "vent \"") + process.port(p).name + '"';
  }
};

/// Gives a case or library file's text. Throws InputError.
using TextReader = std::function<std::string(const std::filesystem::path&)>;
std::string read_text_file(const std::filesystem::path& path);
/// The root reads it for all. Collective; throws InputError on all.
std::string read_text_on_root(const Communicator& comm, const std::filesystem::path& path);

/// A mesh in memory, which takes the place of a case's file or shape.
struct GivenMesh {
  std::function<Mesh()> make;
  std::string unit;
};

/// Throws InputError.
/// @param path       of the file that `text` came from; other files are looked for beside it
/// @param overrides  as given to --set
Case parse_case(std::string_view text, const std::filesystem::path& path,
                const std::vector<std::string>& overrides, const TextReader& read_text = read_text_file,
                const std::optional<GivenMesh>& mesh = {});

/// Reads a case file on the root and parses it on every rank. Collective; throws InputError on all.
Case load_case(const Communicator& comm, const std::filesystem::path& path,
               const std::vector<std::string>& overrides);

}  // namespace wetout
