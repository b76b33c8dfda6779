#pragma once
#include <map>
#include <string>
#include <string_view>

#include "mesh/formats/id_list.hpp"

namespace wetout::nastran {

/// What a set's numbers stand for.
enum class Members : std::uint8_t { unstated, nodes, elements, properties, other };

/// Nastran has no names, so preprocessors keep theirs in comments.
struct Comments {
  struct Component {
    std::string name;
    int property = 0;  ///< whose elements it holds, unless they are moved to another
    IdList moved;
    const char* place = nullptr;  ///< of its last $HMMOVE
  };
  struct SetTitle {
    std::string name;
    Members members = Members::unstated;
  };

  /// @param line  after the dollar sign
  void read(std::string_view line);

  std::map<int, std::string> property_names;
  std::map<int, Component> components;
  std::map<int, SetTitle> set_titles;
  /// A name for the next card, should that be a property.
  std::string_view heading;

 private:
  bool read_moved(std::string_view line);
  void read_hypermesh(std::string_view line);
  void read_ansa(std::string_view line);
  void read_femap(std::string_view line);

  IdList* moving_ = nullptr;
  Id last_moved_ = 0;
  bool after_thru_ = false;
};

}  // namespace wetout::nastran
