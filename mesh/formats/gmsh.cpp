#include "mesh/formats/gmsh.hpp"

#include <fmt/format.h>

#include <limits>
#include <map>
#include <utility>

#include "mesh/formats/file_cursor.hpp"
#include "mesh/formats/id_list.hpp"
#include "mesh/formats/member_count.hpp"
#include "mesh/formats/mesh_builder.hpp"

namespace wetout {
namespace {

struct ElementType {
  int code;
  Kind kind;
  int nodes;  ///< the corners come first
};

constexpr auto element_types = std::to_array<ElementType>({
    {2, Kind::triangle, 3},   {3, Kind::quad, 4},       {4, Kind::tet, 4},        {5, Kind::hex, 8},
    {6, Kind::wedge, 6},      {7, Kind::pyramid, 5},    {1, Kind::line, 2},       {15, Kind::point, 1},
    {8, Kind::line, 3},       {9, Kind::triangle, 6},   {10, Kind::quad, 9},      {11, Kind::tet, 10},
    {12, Kind::hex, 27},      {13, Kind::wedge, 18},    {14, Kind::pyramid, 14},  {16, Kind::quad, 8},
    {17, Kind::hex, 20},      {18, Kind::wedge, 15},    {19, Kind::pyramid, 13},  {20, Kind::triangle, 9},
    {21, Kind::triangle, 10}, {22, Kind::triangle, 12}, {23, Kind::triangle, 15}, {24, Kind::triangle, 15},
    {25, Kind::triangle, 21}, {26, Kind::line, 4},      {27, Kind::line, 5},      {28, Kind::line, 6},
    {29, Kind::tet, 20},      {30, Kind::tet, 35},      {31, Kind::tet, 56},      {36, Kind::quad, 16},
    {37, Kind::quad, 25},     {90, Kind::wedge, 40},    {92, Kind::hex, 64},      {93, Kind::hex, 125},
});

/// A geometrical point, curve, surface or volume: its dimension and number.
using Entity = std::pair<int, int>;

/// A run of elements of one type on one entity.
struct Block {
  Entity entity;
  int dimension;
  Index first, size;
  Place place;
};

class GmshReader {
 public:
  explicit GmshReader(const std::filesystem::path& path) : file_(path), builder_(file_.sources()) {}

  Mesh read() && {
    while (!file_.at_end()) read_section();
    builder_.link_nodes();
    fill_groups();
    if (repeats_elements_) builder_.merge_repeated_elements();
    return std::move(builder_).finish("Mesh the geometry before saving it.");
  }

 private:
  void read_section() {
    const std::string section(file_.word());
    if (version_ == 0 && section != "$MeshFormat" && section != "$Comments") {
      file_.fail(
          "this is not a Gmsh mesh, which starts with $MeshFormat.\n  The formats are Gmsh (.msh), Nastran "
          "(.bdf, .nas, .dat, .fem, .blk, .bulk), Abaqus (.inp) and LIMS (.dmp). Export the mesh as one of "
          "them, with that extension.");
    }
    if (!section.starts_with('$')) file_.fail("expected the start of a section, such as $Nodes.");
    file_.enter(section);
    const std::string end = "$End" + section.substr(1);
    if (!read_known(section)) return file_.skip_past(end);
    if (file_.word() != end) {
      file_.fail(fmt::format("expected {}: {} holds more than its header declares.", end, section));
    }
  }

  bool read_known(const std::string& section) {
    if (section == "$MeshFormat") {
      read_format();
    } else if (section == "$PhysicalNames") {
      read_names();
    } else if (section == "$Entities" && version_ == 4) {
      read_entities();
    } else if (section == "$PartitionedEntities") {
      file_.fail("the mesh is partitioned. Save it from Gmsh without partitions; wetout makes its own.");
    } else if (section == "$Nodes" || section == "$ParametricNodes") {
      version_ == 4 ? read_node_blocks() : read_node_list(section == "$ParametricNodes");
    } else if (section == "$Elements") {
      version_ == 4 ? read_element_blocks() : read_element_list();
    } else {
      return false;
    }
    return true;
  }

  void read_format() {
    const double version = file_.real();
    if (version != 4.1 && !(version >= 2 && version <= 2.2)) {
      file_.fail(fmt::format("this is Gmsh's format {}. Save the mesh as version 4.1 or 2.2.", version));
    }
    version_ = static_cast<int>(version);
    const bool binary = file_.integer() != 0;
    const std::int64_t word_size = file_.integer();
    if (!binary) return;
    file_.line();
    if (word_size != 8 || file_.raw<std::int32_t>() != 1) {
      file_.fail("this binary mesh is big-endian or from a 32-bit machine. Save it as ASCII.");
    }
    binary_ = true;
    file_.count_bytes();
  }

  void read_names() {
    for (Index left = checked_count(file_.integer(), "names"); left > 0; --left) {
      const int dimension = checked_dimension(file_.integer());
      const auto number = checked_tag(file_.integer());
      file_.at_end();
      std::string_view name = file_.line();
      if (name.size() >= 2 && name.front() == '"' && name.back() == '"') {
        name = name.substr(1, name.size() - 2);
      }
      builder_.group(dimension, number).name = name;
    }
  }

  void read_entities() {
    start_data();
    std::array<Index, 4> counts{};
    for (Index& entities : counts) entities = checked_count(size(), "entities");
    for (int dimension = 0; dimension < 4; ++dimension) {
      for (Index left = counts[dimension]; left > 0; --left) {
        std::vector<int>& groups = groups_of_[{dimension, tag()}];
        groups.clear();
        for (int i = 0; i < (dimension == 0 ? 3 : 6); ++i) real();
        // A negative number only says that the entity is reversed in its group.
        for (Index k = checked_count(size(), "groups"); k > 0; --k) groups.push_back(std::abs(tag()));
        make_ascending(groups);
        for (Index k = dimension == 0 ? 0 : checked_count(size(), "boundaries"); k > 0; --k) tag();
      }
    }
  }

  void read_node(Id id) {
    const Vec3 point{real(), real(), real()};
    builder_.add_node(id, point, file_.place());
  }

  void read_node_blocks() {
    std::vector<Id> ids;
    const BlockHeader header = read_block_header();
    builder_.expect_nodes(node_count(header.items));
    for (Index block = 0; block < header.blocks; ++block) {
      const int dimension = checked_dimension(tag());
      tag();
      const int parameters = tag() != 0 ? dimension : 0;
      ids.clear();
      for (Index left = node_count(size()); left > 0; --left) ids.push_back(size());
      for (const Id id : ids) {
        read_node(id);
        for (int i = 0; i < parameters; ++i) real();
        end_record();
      }
    }
  }

  void read_element_blocks() {
    const BlockHeader header = read_block_header();
    builder_.expect_elements(element_count(header.items));
    for (Index block = 0; block < header.blocks; ++block) {
      const Entity entity{tag(), tag()};
      const ElementType& type = element_type(tag());
      const Place place = file_.place();
      const Index elements = element_count(size());
      const auto first = static_cast<Index>(builder_.element_count());
      for (Index k = 0; k < elements; ++k) read_element(type, size());
      if (elements > 0) blocks_.push_back({entity, traits(type.kind).dimension, first, elements, place});
    }
  }

  void fill_groups() {
    MemberCount members(file_.sources(), builder_.node_count() + builder_.element_count());
    for (const Block& block : blocks_)
      members.add(std::ssize(groups_of_[block.entity]) * block.size, block.place);
    for (const Block& block : blocks_) {
      for (const int number : groups_of_[block.entity]) {
        std::vector<Index>& elements = builder_.group(block.dimension, number).elements;
        for (Index k = 0; k < block.size; ++k) elements.push_back(block.first + k);
      }
    }
  }

  void read_node_list(bool parametric) {
    const Index nodes = node_count(file_.integer());
    builder_.expect_nodes(nodes);
    start_data();
    for (Index k = 0; k < nodes; ++k) {
      const Id id = size();
      read_node(id);
      if (parametric) {
        const int dimension = checked_dimension(tag());
        tag();
        for (int i = 0; i < dimension % 3; ++i) real();  // points and volumes have no parameters
      }
      end_record();
    }
  }

  void read_element_list() {
    Index left = element_count(file_.integer());
    builder_.expect_elements(left);
    start_data();
    while (left > 0) {
      if (binary_) {
        const ElementType& type = element_type(tag());
        const Index run = element_count(tag());
        const int tags = tag();
        for (Index k = 0; k < run; ++k) read_tagged_element(type, size(), tags);
        left -= run;
      } else {
        const Id id = size();
        const ElementType& type = element_type(tag());
        read_tagged_element(type, id, tag());
        --left;
      }
    }
  }

  void read_tagged_element(const ElementType& type, Id id, int tags) {
    const int dimension = traits(type.kind).dimension;
    const int number = tags > 0 ? std::abs(tag()) : 0;
    const Entity entity{dimension, tags > 1 ? tag() : 0};
    for (int i = 2; i < tags; ++i) tag();
    const Index element = read_element(type, id);
    if (number != 0) builder_.group(dimension, number).elements.push_back(element);
    // Format 2 writes an element once for each group that its entity is in.
    std::vector<int>& seen = groups_of_[entity];
    if (seen.empty()) seen.push_back(number);
    if (seen.front() != number) repeats_elements_ = true;
  }

  Index read_element(const ElementType& type, Id id) {
    if (id < 0) file_.fail(fmt::format("an element has the number {}. Renumber the mesh from 1.", id));
    const int corners = traits(type.kind).corners;
    std::array<Id, max_corners> nodes{};
    for (int i = 0; i < corners; ++i) nodes[i] = size();
    for (int i = corners; i < type.nodes; ++i) size();
    const Index element = builder_.add_element(type.kind, id, std::span(nodes).first(corners), file_.place());
    end_record();
    return element;
  }

  struct BlockHeader {
    Index blocks;
    std::int64_t items;
  };
  BlockHeader read_block_header() {
    start_data();
    const BlockHeader header{checked_count(size(), "blocks"), size()};
    size();  // the lowest and highest number
    size();
    return header;
  }

  // The format's three kinds of value, as text or as bytes.
  int tag() { return checked_tag(binary_ ? file_.raw<std::int32_t>() : file_.integer()); }
  double real() { return binary_ ? file_.raw<double>() : file_.real(); }
  std::int64_t size() {
    if (!binary_) return file_.integer();
    return version_ == 4 ? file_.raw<std::int64_t>() : file_.raw<std::int32_t>();
  }
  void start_data() { file_.end_line(); }
  void end_record() {
    if (!binary_) file_.end_line();
  }

  int checked_tag(std::int64_t value) const {
    constexpr int highest = std::numeric_limits<int>::max();
    if (value < -highest || value > highest)
      file_.fail(fmt::format("the number {} is beyond {}. The file is damaged.", value, highest));
    return static_cast<int>(value);
  }

  // Memory is reserved for these. A node takes 8 bytes at the least, and an element 4.
  Index node_count(std::int64_t declared) {
    const Index nodes = checked_count(declared, "nodes", 8);
    builder_.check_size(builder_.node_count() + nodes, 0, file_.place());
    return nodes;
  }
  Index element_count(std::int64_t declared) {
    const Index elements = checked_count(declared, "elements", 4);
    builder_.check_size(0, builder_.element_count() + elements, file_.place());
    return elements;
  }

  /// None may claim more than the rest of the file could hold.
  Index checked_count(std::int64_t declared, std::string_view items, std::size_t bytes_each = 2) const {
    if (declared < 0 || static_cast<std::size_t>(declared) > file_.remaining() / bytes_each) {
      file_.fail(
          fmt::format("the header declares {} {}, more than the file holds. It is damaged or cut short.",
                      declared, items));
    }
    if (declared > std::numeric_limits<Index>::max()) {
      file_.fail(fmt::format("{} {} are more than the limit of 2147483647.", declared, items));
    }
    return static_cast<Index>(declared);
  }

  int checked_dimension(std::int64_t dimension) const {
    if (dimension < 0 || dimension > 3) file_.fail(fmt::format("{} is not a dimension.", dimension));
    return static_cast<int>(dimension);
  }

  const ElementType& element_type(int code) const {
    for (const ElementType& type : element_types) {
      if (type.code == code) return type;
    }
    file_.fail(
        fmt::format("element type {} is not supported. Save the mesh with elements of order 1 or 2.", code));
  }

  FileCursor file_;
  MeshBuilder builder_;
  int version_ = 0;
  bool binary_ = false;
  bool repeats_elements_ = false;
  std::map<Entity, std::vector<int>> groups_of_;
  std::vector<Block> blocks_;
};

}  // namespace

Mesh read_gmsh(const std::filesystem::path& path) { return GmshReader(path).read(); }

}  // namespace wetout
