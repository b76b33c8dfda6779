#include "src/case/library.hpp"

#include <fmt/format.h>

#include "src/case/read_sections.hpp"
#include "src/case/spelling.hpp"

namespace wetout {
namespace {

constexpr int library_format = 1;

class Library {
 public:
  Library(std::string name, std::string_view text)
      : name_(std::move(name)), document_(parse_toml(text, name_)) {
    if (document_.contains("format") && whole_value(*document_.get("format")) != library_format) {
      Value(document_, "format")
          .fail(fmt::format("This wetout reads libraries of format {}.", library_format));
    }
    const Table root(document_, "a library", name_ + ":1", {"format", "fabric", "resin"});
    for (const std::string kind : {"fabric", "resin"}) {
      if (!document_.contains(kind)) continue;
      if (!document_[kind].is_table()) fail_on_layout(*document_.get(kind), kind);
      for (auto&& [key, entry] : *document_[kind].as_table()) {
        if (!entry.is_table()) fail_on_layout(entry, kind);
        const Table checked(*entry.as_table(), fmt::format("[{}.{}]", kind, key.str()), place_of(entry),
                            kind == "fabric" ? fabric_keys : resin_keys);
      }
    }
  }

  /// Notes that the table is to be completed by the entry that its `key` names, if it has that key.
  void add_use(toml::table* table, const std::string& key, const std::string& kind) {
    if (table == nullptr || !table->contains(key)) return;
    const Value wanted(*table, key);
    const toml::table* entry = document_[kind][wanted.text()].as_table();
    if (entry == nullptr) {
      std::vector<std::string> names;
      if (const toml::table* entries = document_[kind].as_table()) {
        for (const auto& [name, values] : *entries) names.emplace_back(name.str());
      }
      wanted.fail(fmt::format("{} has no such {}.{}{}", name_, kind, did_you_mean(wanted.text(), names),
                              names.empty() ? "" : "\n  It has: " + list_of(names) + "."));
    }
    const auto [size, is_new] = sizes_.try_emplace(entry);
    if (is_new) size->second = static_cast<double>(to_toml(*entry).size());
    bytes_used_ += size->second;
    if (bytes_used_ > largest_toml) {
      wanted.fail(
          fmt::format("Written out at each use, the library's entries are over the limit of {:.0f} MB. "
                      "Give shorter curves, or merge like plies.",
                      largest_toml / 1e6));
    }
    uses_.emplace_back(table, entry);
  }

  void complete_users() const {
    for (const auto& [table, entry] : uses_) {
      for (const auto& [key, value] : *entry) insert_copy(*table, key.str(), value);
    }
  }

 private:
  [[noreturn]] static void fail_on_layout(const toml::node& node, const std::string& kind) {
    throw InputError(place_of(node),
                     fmt::format("write each {0} as a section with its name, such as [{0}.NAME].", kind));
  }

  std::string name_;
  toml::table document_;
  std::vector<std::pair<toml::table*, const toml::table*>> uses_;
  std::map<const toml::table*, double> sizes_;
  double bytes_used_ = 0;
};

}  // namespace

void take_from_library(toml::table& document, const std::filesystem::path& folder,
                       const TextReader& read_text) {
  if (!document.contains("library")) return;
  Value file(document, "library");
  const std::filesystem::path path = file.path(folder);
  std::string text;
  try {
    text = read_text(path);
  } catch (const InputError& error) {
    file.fail(std::string(error.what()) + " A relative path starts from the case file's folder.");
  }
  Library library(path.string(), text);
  document.erase("library");

  library.add_use(document["resin"].as_table(), "name", "resin");
  if (toml::array* preforms = document["preform"].as_array()) {
    for (toml::node& preform : *preforms) {
      if (toml::array* plies = toml::node_view(preform)["plies"].as_array()) {
        for (toml::node& ply : *plies) library.add_use(ply.as_table(), "fabric", "fabric");
      } else {
        library.add_use(preform.as_table(), "fabric", "fabric");
      }
    }
  }
  library.complete_users();
}

bool chooses_from_library(std::string_view assignment) {
  std::string key(assignment.substr(0, assignment.find('=')));
  std::erase(key, ' ');
  return key == "library" || key == "resin.name" || key.ends_with(".fabric");
}

}  // namespace wetout
