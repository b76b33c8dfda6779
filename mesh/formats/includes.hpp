#pragma once
#include <map>
#include <vector>

#include "mesh/formats/sources.hpp"

namespace wetout {

/// The chain of files that are being read, each included by the one before. It refuses cycles, and what is
/// past the limits.
class Includes {
 public:
  struct Inclusion {
    std::string name;
    Place place;
  };
  /// Lists what a text includes. It may miss some, but must give none that its reader would pass over.
  using Skim = std::vector<Inclusion> (*)(const Sources& sources, std::string_view text);

  Includes(Sources& sources, Skim skim);

  /// The text of the named file, which is sought beside the present one and then beside its includers.
  std::string_view enter(std::string_view name, Place place);
  void leave() { chain_.pop_back(); }

 private:
  using Skimmed = std::map<Place, std::vector<Inclusion>>;

  [[nodiscard]] std::filesystem::path find(std::string_view name, Place place) const;
  /// Enters and leaves all that the text includes, and reads nothing else.
  void rehearse(std::string_view text, Skimmed& skimmed);

  Sources& sources_;
  Skim skim_;
  bool is_rehearsed_ = false;
  std::vector<std::filesystem::path> chain_;
  std::map<std::filesystem::path, int> times_;
  std::int64_t bytes_;
};

}  // namespace wetout
