#pragma once
#include "mesh/formats/sources.hpp"
#include "mesh/limits.hpp"

namespace wetout {

/// Adds up what a file's sets list, before any is made: a short line can name every element.
class MemberCount {
 public:
  MemberCount(const Sources& sources, std::int64_t nodes_and_elements)
      : sources_(sources), limit_(limits::set_members(nodes_and_elements)) {}

  /// Throws InputError past the limit.
  void add(std::int64_t members, Place place) {
    total_ += members;
    if (total_ <= limit_) return;
    sources_.fail(place, "the sets up to this one list more than " + std::to_string(limit_) +
                             " members, which is the limit for a mesh of this size. Export only the sets "
                             "that the case names.");
  }

 private:
  const Sources& sources_;
  std::int64_t limit_, total_ = 0;
};

}  // namespace wetout
