#include "src/cli/init.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>

#include "mesh/formats/read_mesh.hpp"
#include "mesh/input_error.hpp"
#include "src/case/mesh_scale.hpp"
#include "src/cli/answer.hpp"
#include "src/cli/findings.hpp"
#include "src/cli/starter_case.hpp"

namespace wetout {
namespace {

namespace fs = std::filesystem;

std::optional<Unit> given_unit(const std::string& name) {
  if (name.empty()) return std::nullopt;
  try {
    return find_unit(name, quantities::length);
  } catch (const std::invalid_argument& complaint) {
    throw InputError("--unit", complaint.what());
  }
}

void write_new_file(const fs::path& path, const std::string& text) {
  const auto fail = [&](int error) {
    throw InputError(
        path.string(),
        fmt::format("{}. Name another case file with -o.",
                    error == EEXIST ? "it exists already, and is left as it is"
                                    : "cannot be written: " + std::generic_category().message(error)));
  };
  std::FILE* file = std::fopen(path.c_str(), "wx");
  if (file == nullptr) return fail(errno);
  const bool is_whole = std::fwrite(text.data(), 1, text.size(), file) == text.size();
  if (std::fclose(file) == 0 && is_whole) return;
  const int error = errno;
  fs::remove(path);
  fail(error);
}

/// Links among the folders are resolved, since ".." follows them; the mesh keeps its own name.
fs::path seen_from_case(const fs::path& mesh_file, const fs::path& case_file) {
  const fs::path folder =
      fs::proximate(fs::absolute(mesh_file).parent_path(), fs::absolute(case_file).parent_path());
  return (folder / mesh_file.filename()).lexically_normal();
}

void write_starter(const InitArguments& arguments) {
  const std::optional<Unit> given = given_unit(arguments.unit);
  const Mesh mesh = read_mesh(arguments.mesh_file);
  const Box box = mesh.bounds();
  const Unit unit = given.value_or(likeliest_unit(box));
  if (given) check_scale(box, unit, arguments.mesh_file.string(), "--unit");
  const fs::path case_file =
      arguments.output.empty() ? fs::path(arguments.mesh_file).replace_extension(".toml") : arguments.output;
  const Findings findings = examine(mesh, seen_from_case(arguments.mesh_file, case_file).string(), unit);
  write_new_file(case_file, starter_case(mesh, findings, unit, !given));

  const std::string text = fmt::format(
      "Wrote {0}.\n{1}\n{2}Name the gate in it, put in your own resin and fabric, and then: wetout run {0}\n",
      case_file.string(), unit_notice(box, unit, !given),
      findings.problems.empty() ? "" : problems_text(findings));
  const Vec3 size = unit.in_si * (box.high - box.low);
  const Json found = findings_json(findings);
  print_answer(text,
               {{"case", case_file.string()},
                {"unit", unit.name},
                {"unit_is_guessed", !given},
                {"size", size},
                {"groups", found["groups"]},
                {"problems", found["problems"]}},
               arguments.json);
}

}  // namespace

void init(const Communicator& comm, const InitArguments& arguments) {
  comm.fail_together([&] {
    if (comm.is_root()) write_starter(arguments);
  });
}

}  // namespace wetout
