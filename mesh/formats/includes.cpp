#include "mesh/formats/includes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>

#include "mesh/limits.hpp"

namespace wetout {

namespace fs = std::filesystem;

Includes::Includes(Sources& sources, Skim skim)
    : sources_(sources), skim_(skim), chain_{sources.top_path()}, bytes_(std::ssize(sources.top_text())) {}

fs::path Includes::find(std::string_view name, Place place) const {
  std::string with_slashes(name.substr(0, PATH_MAX));
  std::ranges::replace(with_slashes, '\\', '/');
  for (auto file = chain_.rbegin(); file != chain_.rend(); ++file) {
    fs::path path = file->parent_path() / with_slashes;
    std::error_code absent;
    if (fs::is_regular_file(path, absent)) return path;
  }
  sources_.fail(place,
                fmt::format("the included file \"{}\" is not there. Copy it too, or correct its path, which "
                            "starts from this file's folder and is sensitive to letter case.",
                            name.substr(0, 300)));
}

std::string_view Includes::enter(std::string_view name, Place place) {
  const fs::path path = find(name, place);
  std::error_code error;
  for (const fs::path& includer : chain_) {
    if (fs::equivalent(includer, path, error)) {
      sources_.fail(place,
                    fmt::format("the includes form a cycle: {} is already being read. Remove this line.",
                                includer.string()));
    }
  }
  if (chain_.size() > limits::include_depth) {
    sources_.fail(place, fmt::format("includes are nested more than {} deep. Export the mesh as one file.",
                                     limits::include_depth));
  }
  const fs::path identity = fs::canonical(path, error);
  if (error) sources_.fail(place, fmt::format("{} cannot be read: {}.", path.string(), error.message()));
  const int times = ++times_[identity];
  if (times > limits::inclusions) {
    sources_.fail(place, fmt::format("{} is included more than {} times. Export the mesh as one file.",
                                     path.string(), limits::inclusions));
  }
  const std::string_view text = sources_.open_once(path, identity);
  bytes_ += std::ssize(text);
  if (bytes_ > limits::file_bytes) {
    sources_.fail(place, fmt::format("with all that it includes, the mesh is over the limit of {} GB. Export "
                                     "only the mold.",
                                     limits::file_bytes / 1'000'000'000));
  }

  // Only repeats make the text longer than the files, so at the first one learn where they lead.
  if (times > 1 && !is_rehearsed_) {
    Includes rehearsal(sources_, skim_);
    is_rehearsed_ = rehearsal.is_rehearsed_ = true;
    Skimmed skimmed;
    rehearsal.rehearse(sources_.top_text(), skimmed);
  }
  chain_.push_back(path);
  return text;
}

void Includes::rehearse(std::string_view text, Skimmed& skimmed) {
  const auto [entry, is_new] = skimmed.try_emplace(text.data());
  if (is_new) entry->second = skim_(sources_, text);
  for (const Inclusion& inclusion : entry->second) {
    rehearse(enter(inclusion.name, inclusion.place), skimmed);
    leave();
  }
}

}  // namespace wetout
