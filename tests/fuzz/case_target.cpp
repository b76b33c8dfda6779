#include <sstream>

#include "require.hpp"
#include "src/case/build_model.hpp"
#include "src/case/laying.hpp"
#include "targets.hpp"

namespace wetout::fuzz {
namespace {

constexpr double most_elements_to_lay = 300;

std::vector<std::string> overrides_in(const std::string& text) {
  constexpr std::string_view mark = "#set ";
  std::vector<std::string> overrides;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line) && line.starts_with(mark);)
    overrides.push_back(line.substr(mark.size()));
  return overrides;
}

}  // namespace

void read_any_case(const std::filesystem::path& path) {
  const std::string text = read_text_file(path);
  const std::vector<std::string> overrides = overrides_in(text);
  // The overrides are left out of the file, where bytes that are not UTF-8 would end the reading.
  std::string_view body = text;
  for (std::size_t k = 0; k < overrides.size(); ++k)
    body.remove_prefix(std::min(body.find('\n'), body.size() - 1) + 1);
  const auto read_library = [&](const std::filesystem::path& file) {
    return read_text_file(path.parent_path() / file.filename());
  };
  const Case input = parse_case(body, path, overrides, read_library);
  require(input.ports.size() == input.process.gates.size() + input.process.vents.size(),
          "each port has a place");
  if (input.mesh.known_elements == 0 || input.mesh.known_elements > most_elements_to_lay) return;

  const Model model =
      distribute_model(Communicator(MPI_COMM_SELF), input, lay_case_on_mesh(input, input.mesh.load()));
  require(input.preforms.empty() || model.cells().size() >= input.mesh.known_elements * fewest_layers(input),
          "a shape is not refused for more elements than it would have");
  for (const Vec3 point : model.subdomain.mesh.points)
    require(std::isfinite(norm(point)), "nodes are finite");
}

}  // namespace wetout::fuzz
