#include <fmt/format.h>

#include "decks.hpp"
#include "mesh/input_error.hpp"
#include "support/molds.hpp"

namespace wetout::test {
namespace {

using testing::ThrowsMessage;

/// Writes a mesh whose groups hold each element once, with one entity for each group.
class GmshWriter {
 public:
  GmshWriter(const Mesh& mesh, int version, bool binary) : version_(version), binary_(binary) {
    text = fmt::format("$MeshFormat\n{} {:d} 8\n", version == 4 ? "4.1" : "2.2", binary);
    if (binary) put<std::int32_t>({1});
    text += fmt::format("{}$EndMeshFormat\n$PhysicalNames\n{}\n", binary ? "\n" : "", mesh.groups.size());
    for (const Group& group : mesh.groups)
      text += fmt::format("{} {} \"{}\"\n", group.dimension, group.number, group.name);
    text += "$EndPhysicalNames\n";
    if (version == 4) write_entities(mesh);
    write_nodes(mesh);
    write_elements(mesh);
  }

  std::string text;

 private:
  template <class T>
  void put(const std::vector<T>& values) {
    text += binary_ ? std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T))
                    : fmt::format("{} ", fmt::join(values, " "));
  }
  void sizes(const std::vector<Id>& values) {
    version_ == 4 ? put(values) : put(std::vector<int>(values.begin(), values.end()));
  }
  void end_line() { text += binary_ ? "" : "\n"; }
  void begin(const std::string& section, Id blocks, Id items) {
    text += "$" + section + "\n";
    if (version_ == 2) {
      text += fmt::format("{}\n", items);
    } else {
      sizes({blocks, items, 1, items});
      end_line();
    }
  }

  void write_entities(const Mesh& mesh) {
    text += "$Entities\n";
    for (int dimension = 0; dimension < 4; ++dimension)
      sizes({std::ranges::count(mesh.groups, dimension, &Group::dimension)});
    for (const Group& group : mesh.groups) {
      put<int>({group.number});
      put<double>({0, 0, 0, 1, 1, 1});
      sizes({1});
      put<int>({group.number});
      sizes({0});
    }
    text += "\n$EndEntities\n";
  }

  void write_nodes(const Mesh& mesh) {
    begin("Nodes", 1, count(mesh.points));
    if (version_ == 4) {
      put<int>({2, 1, 0});
      sizes({count(mesh.points)});
      sizes(mesh.node_ids);
    }
    for (Index node = 0; node < count(mesh.points); ++node) {
      if (version_ == 2) sizes({mesh.node_ids[node]});
      put<double>({mesh.points[node].x, mesh.points[node].y, mesh.points[node].z});
      end_line();
    }
    text += "\n$EndNodes\n";
  }

  void write_elements(const Mesh& mesh) {
    begin("Elements", count(mesh.groups), mesh.elements.size());
    for (const Group& group : mesh.groups) {
      const int code =
          std::array{15, 1, 2, 3, 4, 7, 6, 5}[static_cast<int>(mesh.elements.kinds[group.elements.front()])];
      if (version_ == 4) put<int>({group.dimension, group.number, code});
      if (version_ == 4) sizes({count(group.elements)});
      if (version_ == 2 && binary_) put<int>({code, count(group.elements), 2});
      for (const Index e : group.elements) {
        sizes({mesh.elements.ids[e]});
        if (version_ == 2 && !binary_) put<int>({code, 2});
        if (version_ == 2) put<int>({group.number, group.number});
        sizes(select(mesh.node_ids, mesh.elements.nodes(e)));
        end_line();
      }
    }
    text += "\n$EndElements\n";
  }

  int version_;
  bool binary_;
};

Mesh read_text(const std::string& text) { return read_deck("a.msh", text); }

const std::string two_triangles = R"($MeshFormat
2.2 0 8
$EndMeshFormat
$Nodes
4
1 0 0 0
2 1 0 0
3 1 1 0
4 0 1 0
$EndNodes
$Elements
2
1 2 2 7 1 1 2 3
2 2 2 7 1 1 3 4
$EndElements
)";

void expect_same(const Mesh& read, const Mesh& written) {
  EXPECT_EQ(read.points, written.points);
  EXPECT_EQ(read.node_ids, written.node_ids);
  ASSERT_EQ(read.groups.size(), written.groups.size());
  for (int g = 0; g < count(read.groups); ++g) {
    EXPECT_EQ(read.groups[g].name, written.groups[g].name);
    const Elements theirs = read.elements.select(read.groups[g].elements);
    const Elements ours = written.elements.select(written.groups[g].elements);
    EXPECT_EQ(std::tie(theirs.kinds, theirs.ids, theirs.corners),
              std::tie(ours.kinds, ours.ids, ours.corners));
  }
}

TEST(Gmsh, AllFourFormsGiveBackEveryKindOfElement) {
  for (const Kind kind : all_kinds) {
    Mesh mesh = make_box({1, 2, 3}, {3, 2, 2}, kind);
    for (Id& id : mesh.node_ids) id *= id % 2 == 0 ? 1 : 1'000'001;
    for (const int form : {0, 1, 2, 3})
      expect_same(read_text(GmshWriter(mesh, 2 + form / 2 * 2, form % 2 == 1).text), mesh);
  }
}

TEST(Gmsh, AFileCutShortAnywhereIsRefused) {
  for (const int form : {0, 1, 2, 3}) {
    const std::string text =
        GmshWriter(make_box({1, 1, 0}, {1, 1, 1}, Kind::triangle), 2 + form / 2 * 2, form % 2 == 1).text;
    for (std::size_t size = 0; size + 1 < text.size(); ++size)
      EXPECT_THROW(read_text(text.substr(0, size)), InputError) << size;
  }
}

TEST(Gmsh, SecondOrderElementsKeepTheirCorners) {
  const Mesh mesh = read_text(changed(two_triangles, "2 2 2 7 1 1 3 4", "2 9 2 7 1 1 3 4 2 2 2"));
  EXPECT_EQ(mesh.elements.corners, (std::vector{0, 1, 2, 0, 2, 3}));
}

TEST(Gmsh, AnElementWrittenForTwoGroupsIsOne) {
  const Mesh mesh = read_text(changed(two_triangles, "$Elements\n2\n", "$Elements\n3\n9 2 2 8 1 1 3 4\n"));
  EXPECT_EQ(mesh.elements.size(), 2);
  EXPECT_EQ(mesh.groups[0].elements, std::vector{0});
  EXPECT_EQ(mesh.groups[1].elements, (std::vector{0, 1}));
}

TEST(Gmsh, AnEntityThatIsInAGroupBothWaysRoundIsInItOnce) {
  const Mesh mesh = read_text(
      "$MeshFormat\n4.1 0 8\n$EndMeshFormat\n$Entities\n0 1 0 0\n1 0 0 0 1 0 0 2 7 -7 0\n$EndEntities\n"
      "$Nodes\n1 2 1 2\n1 1 0 2\n1\n2\n0 0 0\n1 0 0\n$EndNodes\n$Elements\n1 1 1 1\n1 1 1 1\n1 1 "
      "2\n$EndElements");
  ASSERT_EQ(mesh.groups.size(), 1U);
  EXPECT_EQ(mesh.groups[0].elements, std::vector{0});
}

TEST(Gmsh, ANodeThatNoElementUsesMayLieAnywhere) {
  EXPECT_EQ(read_text(changed(two_triangles, "$Nodes\n4\n", "$Nodes\n5\n9 1e30 0 0\n")).bounds().high.x, 1);
}

TEST(Gmsh, AFaultIsNamedWithItsLine) {
  const std::vector<std::array<std::string, 3>> faults{
      {"2.2 0 8", "4 0 8", ":2: this is Gmsh's format 4"},
      {"$MeshFormat", "solid", ":1: this is not a Gmsh mesh"},
      {"3 1 1 0", "3 1,5 1 0", ":8: expected a number in $Nodes, but found \"1,5\""},
      {"3 1 1 0", "3 1 inf 0", ":8: node 3 has a coordinate that is not a finite number"},
      {"4 0 1 0", "3 0 1 0", "have the number 3"},
      {"4 0 1 0", "4 2 2 0", ":14: element 2 has zero area"},
      {"1 3 4", "1 3 5", ":14: element 2 uses node 5"},
      {"1 3 4", "1 3 4 2", ":14: this line of $Elements has too many values"},
      {"2 2 2 7", "2 34 2 7", ":14: element type 34 is not supported"},
      {"2 2 2 7", "2 2 2 4294967303", ":14: the number 4294967303 is beyond"},
      {"2 2 2 7", "-1 2 2 7", ":14: an element has the number -1"},
      {"3 1 1 0", "3 1 1e150 0", ":8: node 3 has a coordinate beyond the limit"},
      {"$Nodes\n4", "$Nodes\n4000000000000", ":5: the header declares 4000000000000 nodes"},
      {"$Elements\n2", "$Elements\n1", ":14: expected $EndElements"}};
  for (const auto& fault : faults) {
    EXPECT_THAT([&] { read_text(changed(two_triangles, fault[0], fault[1])); },
                ThrowsMessage<InputError>(HasSubstr(fault[2])));
  }
}

}  // namespace
}  // namespace wetout::test
