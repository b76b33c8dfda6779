#include "mesh/formats/abaqus/abaqus.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "mesh/formats/abaqus/assembly.hpp"
#include "mesh/formats/abaqus/blocks.hpp"

namespace wetout::abaqus {
namespace {

/// These make or move nodes or elements, so to skip them would give another mold.
constexpr auto unsupported_keywords = std::to_array<std::string_view>(
    {"NGEN", "NFILL", "NCOPY", "NMAP", "ELGEN", "ELCOPY", "IMPORT", "IMPERFECTION",
     "SYMMETRICMODELGENERATION", "PARAMETERSHAPEVARIATION", "MANIFEST"});

class Reader {
 public:
  explicit Reader(const std::filesystem::path& path) : data_(path), outermost_{"", MeshBuilder(sources())} {}

  Mesh read() && {
    while (const std::optional<Keyword> keyword = data_.next_keyword()) read_block(*keyword);
    if (!open_blocks_.empty()) {
      sources().fail(
          sources().end(),
          fmt::format("the file ends inside the *{} that starts at {}. It was cut short: "
                      "copy or export it again.",
                      open_blocks_.back().name(), sources().describe(open_blocks_.back().place())));
    }
    instances_.push_back(std::move(outermost_));
    return assemble(std::move(instances_), sources());
  }

 private:
  [[nodiscard]] const Sources& sources() const { return data_.file().sources(); }

  void read_block(const Keyword& keyword) {
    const std::string& name = keyword.name();
    if (name == "NODE") return read_nodes(keyword, data_, *scope_);
    if (name == "ELEMENT") return read_elements(keyword, data_, *scope_);
    if (name == "NSET" || name == "ELSET") return read_set(keyword, data_, *scope_);
    if (name == "SURFACE") return read_surface(keyword, data_, *scope_);
    if (name == "SYSTEM") return read_system(keyword, data_, *scope_);
    if (name == "PART" || name == "ASSEMBLY" || name == "INSTANCE") return open_block(keyword);
    if (name == "ENDPART" || name == "ENDASSEMBLY" || name == "ENDINSTANCE") return close_block(keyword);
    if (std::ranges::contains(unsupported_keywords, name)) refuse(keyword, keyword.spelling());
    // Such as "*ELEMENT TYPE=S4", whose elements would be lost without a word.
    if (name.find_first_of("=;") != std::string::npos &&
        (name.starts_with("NODE") || name.starts_with("EL") || name.starts_with("NSET") ||
         name.starts_with("IN"))) {
      sources().fail(keyword.place(), "put a comma between this keyword and each of its options.");
    }
  }

  [[noreturn]] void refuse(const Keyword& keyword, const std::string& what) const {
    sources().fail(keyword.place(),
                   fmt::format("{} makes or moves geometry in a way that is not supported. Export "
                               "the mesh with every node and element written out.",
                               what));
  }

  void open_block(const Keyword& keyword) {
    if (scope_ != &outermost_) {
      sources().fail(keyword.place(),
                     fmt::format("the *{0} above is still open. Add *END {0} before this line.",
                                 open_blocks_.back().name()));
    }
    open_blocks_.push_back(keyword);
    if (keyword.name() == "INSTANCE") return start_instance(keyword);
    if (keyword.name() != "PART") return;
    const auto [part, is_new] =
        parts_.try_emplace(in_capitals(keyword.required("NAME")), Scope{"", MeshBuilder(sources())});
    if (!is_new) sources().fail(keyword.place(), "another part has this name. Rename one of them.");
    scope_ = &part->second;
  }

  /// An instance may add a mesh and sets to those of its part.
  void start_instance(const Keyword& keyword) {
    if (keyword.has("INSTANCE") || keyword.has("LIBRARY"))
      refuse(keyword, "an *INSTANCE from an earlier analysis");
    const auto part = parts_.find(in_capitals(keyword.required("PART")));
    if (part == parts_.end()) {
      sources().fail(keyword.place(),
                     fmt::format("no part \"{}\" is defined before this line. Define it, or correct "
                                 "the name.",
                                 excerpt(keyword.value("PART"))));
    }
    if (!instance_names_.insert(in_capitals(keyword.required("NAME"))).second) {
      sources().fail(keyword.place(), "another instance has this name. Rename one of them.");
    }
    scope_ = &instances_.emplace_back(Scope{keyword.value("NAME"), MeshBuilder(sources())});
    scope_->part = &part->second;
    read_placement(data_, *scope_);
  }

  void close_block(const Keyword& keyword) {
    if (open_blocks_.empty() || "END" + open_blocks_.back().name() != keyword.name()) {
      sources().fail(
          keyword.place(),
          fmt::format("{} does not close the block that is open. Correct the nesting.", keyword.spelling()));
    }
    open_blocks_.pop_back();
    scope_ = &outermost_;
  }

  DataLines data_;
  Scope outermost_;
  Scope* scope_ = &outermost_;
  std::map<std::string, Scope> parts_;
  std::vector<Scope> instances_;
  std::set<std::string> instance_names_;
  std::vector<Keyword> open_blocks_;
};

}  // namespace
}  // namespace wetout::abaqus

namespace wetout {

Mesh read_abaqus(const std::filesystem::path& path) { return abaqus::Reader(path).read(); }

}  // namespace wetout
