#include "decks.hpp"

#include <unistd.h>

#include <fstream>
#include <set>

#include "mesh/formats/read_mesh.hpp"
#include "mesh/input_error.hpp"
#include "src/case/groups.hpp"

namespace wetout::test {

Mesh read_deck(const std::string& name, const std::string& text, const Files& others) {
  struct Scratch {
    std::filesystem::path path =
        std::filesystem::temp_directory_path() / ("wetout_decks_" + std::to_string(getpid()));
    ~Scratch() { std::filesystem::remove_all(path); }
  } folder;
  Files files = others;
  files[name] = text;
  for (const auto& [path, content] : files) {
    create_directories((folder.path / path).parent_path());
    std::ofstream(folder.path / path, std::ios::binary) << content;
  }
  return read_mesh(folder.path / name);
}

std::string refusal(const std::string& name, const std::string& text, const Files& others) {
  try {
    read_deck(name, text, others);
  } catch (const InputError& error) {
    return error.what();
  }
  return "(was read)";
}

std::string changed(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

std::vector<Id> elements_in(const Mesh& mesh, const std::string& name) {
  return select(mesh.elements.ids, find_elements(mesh, "mesh", name, "the gate", "a.toml:1"));
}

std::vector<Id> nodes_in(const Mesh& mesh, const std::string& name) {
  std::set<Id> ids;
  for (const Index e : find_elements(mesh, "mesh", name, "the gate", "a.toml:1")) {
    for (const Index node : mesh.elements.nodes(e)) ids.insert(mesh.node_ids[node]);
  }
  return {ids.begin(), ids.end()};
}

std::vector<std::string> labels_of(const Mesh& mesh) {
  std::vector<std::string> labels;
  for (const Group& group : mesh.groups) labels.push_back(name_in_case(mesh, group));
  EXPECT_EQ(names_in_case(mesh), labels);
  return labels;
}

void expect_node_at(const Mesh& mesh, Id node, Vec3 point) {
  const Vec3 at = mesh.points.at(std::ranges::find(mesh.node_ids, node) - mesh.node_ids.begin());
  EXPECT_LT(norm(at - point), 1e-12) << "node " << node << " is at " << at.x << ", " << at.y << ", " << at.z;
}

}  // namespace wetout::test
