#include <fmt/format.h>

#include "decks.hpp"

namespace wetout::test {
namespace {

// 4 5 6
// 1 2 3
const std::string nodes = "*Node\n1, 0., 0.\n2, 1., 0.\n3, 2., 0.\n4, 0., 1.\n5, 1., 1.\n6, 2., 1.\n";
const std::string plate = nodes + "*Element, type=S4R, elset=Skin\n1, 1, 2, 5, 4\n2, 2, 3, 6, 5\n";
const std::string cube_nodes =
    "*Node\n1,0,0,0\n2,1,0,0\n3,1,1,0\n4,0,1,0\n5,0,0,1\n6,1,0,1\n7,1,1,1\n8,0,1,1\n";

const std::string assembly = "*Part, name=Panel\n" + plate + R"(*Nset, nset=Edge
1, 4
*End Part
*Part, name=Spare
*Element, type=S3
1, 7, 8, 9
*End Part
*Assembly, name=A
*Instance, name=Left, part=Panel
*End Instance
*Instance, name="Right one", part=PANEL
5., 0., 0.
5., 1., 0., 5., 1., 1., 90.
*Elset, elset=Pad
2
*End Instance
*Node
1, 9., 9., 9.
*Element, type=CONN3D2, elset=Links
1, Left.1, 1
*Nset, nset=Feed, instance=Left
3
*Nset, nset=Feed
"Right one".Edge, Left.6
*Surface, name=Rim
Left.2, E2
*End Assembly
)";

Mesh read(const std::string& text) { return read_deck("a.INP", text); }

TEST(Abaqus, InstancesAreMovedThenTurnedAndGetNumbersOfTheirOwn) {
  const Mesh mesh = read(assembly);
  EXPECT_EQ(mesh.node_ids, (Ids{1, 2, 3, 4, 5, 6, 11, 12, 13, 14, 15, 16, 21}));
  expect_node_at(mesh, 3, {2, 0, 0});
  expect_node_at(mesh, 13, {6, 3, 0});
  EXPECT_EQ(elements_in(mesh, "left.skin"), (Ids{1, 2}));
  EXPECT_EQ(elements_in(mesh, "Pad"), Ids{12});
  EXPECT_EQ(nodes_in(mesh, "Feed"), (Ids{3, 6, 11, 14}));
  EXPECT_EQ(nodes_in(mesh, "Rim"), (Ids{3, 6}));
  EXPECT_THAT(labels_of(mesh), ElementsAre("Left.Skin", "Left.Edge", "Right one.Skin", "Right one.Edge",
                                           "Pad", "Feed", "Rim"));
  EXPECT_ANY_THROW(elements_in(mesh, "Skin"));
}

TEST(Abaqus, InstancesThatShareNoNumbersKeepThem) {
  const Mesh mesh = read(changed(assembly, "*End Instance\n*Instance, name=\"Right one\", part=PANEL",
                                 "*End Instance\n*Instance, name=\"Right one\", part=Other")
                             .insert(0, "*Part, name=Other\n" + nodes +
                                            "*Element, type=S3\n7, 1, 2, 4\n*Nset, nset=Edge\n*End Part\n"));
  EXPECT_EQ(mesh.elements.ids[2], 7);
}

TEST(Abaqus, AnInstanceMayAddToItsPartsMeshAndSets) {
  const Mesh mesh = read_deck("a.inp", "*Part, name=P\n" + plate + R"(*End Part
*Instance, name=I, part=P
*Node
7, 3., 0.
*Element, type=CPS3, elset=Skin
3, 3, 7, 6
*Surface, name=Side
3, S1
*End Instance
)");
  EXPECT_EQ(elements_in(mesh, "Skin"), (Ids{1, 2, 3}));
  EXPECT_EQ(nodes_in(mesh, "Side"), (Ids{3, 7}));
}

TEST(Abaqus, AnAssemblyCutShortAnywhereIsRefused) {
  for (std::size_t size = 0; size + 1 < assembly.size(); ++size) {
    EXPECT_THAT(refusal("a.inp", assembly.substr(0, size)), HasSubstr("a.inp")) << size;
  }
}

TEST(Abaqus, NodesMayBeGivenInOtherSystems) {
  const Mesh mesh = read(plate + R"(*Node, system=C
11, 2., 90., 3.
*Node, system=S
12, 2., 90., 30.
*System
10., 0., 0.
*Node
13, 1.D0, 2., 3., 0., 0., 1.
*System
0., 0., 0., 0., 2., 7.
*Node
14, 1., 2., 3.
*System
1., 0., 0., 1., 1., 0.
1., 0., 1.
*Node, system=C
15, 2., 90., 3.
*System
*Node
16, 1., , 3.
)");
  expect_node_at(mesh, 11, {0, 2, 3});
  expect_node_at(mesh, 12, {0, std::sqrt(3.0), 1});
  expect_node_at(mesh, 13, {11, 2, 3});
  expect_node_at(mesh, 14, {-2, 1, 3});
  expect_node_at(mesh, 15, {4, 0, 2});
  expect_node_at(mesh, 16, {1, 0, 3});
}

TEST(Abaqus, ElementsKeepTheirCornersAndMayPrecedeTheirNodes) {
  const Mesh mesh = read(
      "*ELEMENT, TYPE=B32,\n ELSET=All\n1, 1, 2, 3, 4\n*ELEMENT, TYPE=STRI65, ELSET=ALL,\n2, 1, 3, 4,\n** "
      "remark\n2, 5, 6\n"
      "*ELEMENT, TYPE=T3D2\n3, 4, 4,\n*ELEMENT, TYPE=MASS, ELSET=ALL\n4, 1\n*ELEMENT OUTPUT\nS\n" +
      nodes);
  EXPECT_THAT(mesh.elements.corners, ElementsAre(0, 2, 0, 2, 3, 3, 3));
  EXPECT_THAT(labels_of(mesh), ElementsAre("line:All", "surface:All"));
  EXPECT_EQ(elements_in(mesh, "aLL"), (Ids{1, 2}));
}

TEST(Abaqus, DataMayLieInOtherFiles) {
  Files files{{"sub/nodes", nodes.substr(6)},
              {"sub/Mesh.inp", "*Element, type=S4, input=quads\n"},
              {"sub/quads", "1, 1, 2, 5, 4"}};
  const std::string top = "*Node, input=sub\\nodes\n*Include, input=\"sub/Mesh.inp\"\n2, 2, 3, 6, 5\n";
  EXPECT_EQ(read_deck("a.inp", top, files).elements.ids, (Ids{1, 2}));
  files["sub/quads"] = "\n1, 1, 2, 5, x";
  EXPECT_THAT(refusal("a.inp", top, files), HasSubstr("quads:2: expected a node number, but found \"x\""));
}

TEST(Abaqus, AFaultIsNamedWithItsLine) {
  for (const std::string keyword :
       {"*NGEN", "*NFill", "*NCOPY", "*NMAP", "*ELGEN", "*ELCOPY", "*Imperfection"}) {
    EXPECT_THAT(refusal("a.inp", plate + keyword + ", x=1\n"),
                HasSubstr(":11: " + keyword + " makes or moves geometry"));
  }
  const std::vector<std::array<std::string, 2>> faults{
      {"*Element, type=CAX4R", ":11: CAX4R elements are axisymmetric"},
      {"*Element, type=U1", ":11: U1 elements are not supported"},
      {"*Element", ":11: *Element has no TYPE="},
      {"*Element type=S4", ":11: put a comma"},
      {"*Element, type=S4\n3, 1, 2,", ":12: element 3 has 2 of 4 nodes"},
      {"*Element, type=S3\n3, 1, 2, 5, 4", ":12: this line has too many values"},
      {"*Element, type=B31\n3, Left.1, 2", "Elements that join instances"},
      {"*Parameter\nw = 2\n*Node\n7, <w>, 0.",
       ":14: expected a finite number, but found \"<w>\". Values from *PARAMETER"},
      {"*Node\n7 1. 2.", "Put commas between the values"},
      {"*System\n0,0,0,0,0,1", ":11: the points of this *SYSTEM do not span a plane"},
      {"*Elset, elset=B\nSkin, Core", ":12: no element set \"Core\" is defined"},
      {"*Nset, nset=B, instance=X\n1", ":11: there is no instance \"X\""},
      {"*Nset, nset=B, generate\n5, 1", ":12: this range runs backward"},
      {"*Surface, name=B\nSkin, E5", ":12: element 1 is a quad, which has no face \"E5\""},
      {"*Instance, name=B, part=X", ":11: no part \"X\""},
      {"*Instance, library=old, instance=B", ":11: an *INSTANCE from an earlier analysis"},
      {"*Part, name=A\n*Part, name=B", ":12: the *PART above is still open"},
      {"*Include, input=a.inp", ":11: the includes form a cycle"}};
  for (const auto& [lines, says] : faults) EXPECT_THAT(refusal("a.inp", plate + lines), HasSubstr(says));
}

TEST(AbaqusGroups, SetsTakeRangesAndOtherSetsAsTheyStand) {
  const Mesh mesh = read(plate + R"(*Nset, nset="odd, all", generate
1, 999999999999, 2
*Nset, nset=A
2
*Nset, nset=B
a, "odd, all", 77
*Nset, nset=a
4
*Elset, elset=_Picked, internal
2
*Nset, nset=C, elset=_Picked
)");
  EXPECT_THAT(labels_of(mesh), ElementsAre("Skin", "odd, all", "A", "B", "C"));
  EXPECT_EQ(nodes_in(mesh, "A"), (Ids{2, 4}));
  EXPECT_EQ(nodes_in(mesh, "B"), (Ids{1, 2, 3, 5}));
  EXPECT_EQ(nodes_in(mesh, "C"), (Ids{2, 3, 5, 6}));
  EXPECT_EQ(mesh.elements.size(), 2 + 6);
}

TEST(AbaqusGroups, ASetThatListsItselfDoesNotGrow) {
  std::string text = plate;
  for (int k = 0; k < 100; ++k) text += "*Elset, elset=Skin\nSkin, Skin\n";
  EXPECT_EQ(elements_in(read(text), "Skin"), (Ids{1, 2}));
}

TEST(AbaqusGroups, FacesAreNumberedAsInAbaqus) {
  const std::map<std::string, std::vector<Ids>> faces{
      {"C3D4\n1,1,2,4,5", {{1, 2, 4}, {1, 2, 5}, {2, 4, 5}, {1, 4, 5}}},
      {"C3D5\n1,1,2,3,4,5", {{1, 2, 3, 4}, {1, 2, 5}, {2, 3, 5}, {3, 4, 5}, {1, 4, 5}}},
      {"C3D6\n1,1,2,4,5,6,8", {{1, 2, 4}, {5, 6, 8}, {1, 2, 5, 6}, {2, 4, 6, 8}, {1, 4, 5, 8}}},
      {"SC8R\n1,1,2,3,4,5,6,7,8",
       {{1, 2, 3, 4}, {5, 6, 7, 8}, {1, 2, 5, 6}, {2, 3, 6, 7}, {3, 4, 7, 8}, {1, 4, 5, 8}}},
      {"CPS4\n1,1,2,3,4", {{1, 2}, {2, 3}, {3, 4}, {1, 4}}},
      {"S3\n1,1,2,3", {{1, 2, 3}, {1, 2, 3}, {1, 2}, {2, 3}, {1, 3}}}};
  for (const auto& [element, sides] : faces) {
    for (int side = 0; side < count(sides); ++side) {
      const Mesh mesh =
          read(fmt::format("{}*Element, type={}\n*Surface, name=F\n1, S{}\n", cube_nodes, element, side + 1));
      EXPECT_EQ(nodes_in(mesh, "F"), sides[side]) << element;
    }
  }
}

TEST(AbaqusGroups, SurfacesShareTheirSides) {
  const Mesh mesh = read(plate + R"(*Surface, name=Bag
Skin, SPOS
Skin, SNEG
*Surface, name=Seam
1, E2
2, E4
*Surface, name=Rim
Skin, EDGE
*Surface, name=Right
Skin, E2
*Surface, name=End, combine=difference
Right, Seam
*Surface, name=Corner, type=NODE
Later, 1.
*Surface, name=Tool, type=SEGMENTS
START, 0., 0.
*Nset, nset=Later
6
)");
  EXPECT_EQ(elements_in(mesh, "Bag"), (Ids{1, 2}));
  EXPECT_EQ(elements_in(mesh, "Seam"), Ids{implied});
  EXPECT_EQ(elements_in(mesh, "Rim").size(), 6);
  EXPECT_EQ(nodes_in(mesh, "End"), (Ids{3, 6}));
  EXPECT_EQ(nodes_in(mesh, "Corner"), Ids{6});
  EXPECT_EQ(mesh.elements.size(), 2 + 7 + 1);
}

TEST(AbaqusGroups, ASurfaceWithNoLabelIsTheFreeFaces) {
  const Mesh mesh = read(
      cube_nodes +
      "*Element, type=C3D6\n1,1,2,4,5,6,8\n2,2,3,4,6,7,8\n*Surface, name=One\n1,\n*Surface, name=Both\n,\n");
  EXPECT_EQ(elements_in(mesh, "One").size(), 4);
  EXPECT_EQ(elements_in(mesh, "Both").size(), 8);
}

TEST(AbaqusGroups, HyperMeshNamesComponents) {
  const Mesh mesh = read(nodes + R"(**HW_COMPONENT     ID=1     NAME=web     PROPERTY=thin
*ELEMENT,TYPE=S4,ELSET=thin
1,1,2,5,4
*ELEMENT,TYPE=S3
2,2,3,6
**HMNAME COMP 2 cap
*ELEMENT,TYPE=S3,ELSET=cap
3,2,6,5
*NSET,NSET=none
*ELEMENT,TYPE=S3
4,1,2,4
)");
  EXPECT_THAT(labels_of(mesh), ElementsAre("thin", "web", "cap"));
  EXPECT_EQ(elements_in(mesh, "web"), (Ids{1, 2}));
}

}  // namespace
}  // namespace wetout::test
