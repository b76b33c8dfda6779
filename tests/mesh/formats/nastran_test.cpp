#include <fmt/format.h>

#include "decks.hpp"

namespace wetout::test {
namespace {

// 4 5 6
// 1 2 3
const std::string grids =
    "GRID,1,,0.,0.,0.\nGRID,2,,1.,0.,0.\nGRID,3,,2.,0.,0.\nGRID,4,,0.,1.,0.\nGRID,5,,1.,1.,0.\nGRID,6,,2.,1.,"
    "0.\n";
const std::string plate = grids + "CQUAD4,1,7,1,2,5,4\nCQUAD4,2,8,2,3,6,5\n";

Mesh read(const std::string& text) { return read_deck("a.bdf", text); }

const std::string every_style = R"(SOL 101
CEND
  TITLE = GRID STUDY, CQUAD4
  CMETHOD = 1
SET 9 = 1 THRU 3,
$ a remark
   8
BEGIN BULK
CHEXA          1       1       1       2       3       4       5       6+A
$ between a card and its continuation
+A             7       8
chexa,2,1,1,2,3,4,5,6,+b
+B,7,8
CHEXA,3,1,1,2,3,4,5,6,7,8
CHEXA,4,1,1,2,3,4,5,6,
7,8
CHEXA*                 5               1               1               2*C
*C                     3               4               5               6
*                      7               8
CHEXA*,6,1,1,2
*,3,4,5,6
*,7,8
GRID           1
GRID    2               2.000000000.0000.0000000
GRID	3		20.-1	.3+1
GRID*                  4                              0.          3.0D+0
*                     0.
grid, 5, 0, , , 4.e0 $ remark, with a comma
GRID*,6,,2.,0.,*D
*D,4.
GRID           7             +2.      3.      4.
GRID           8              0.      3.      4.
SET3,3,ELEM,1,THRU,3
CORD2R,1,,0.,0.,0.,0.,0.,1.
,1.,0.,0.
ENDDATA
)";

TEST(Nastran, EveryFieldStyleGivesTheSameBrick) {
  const Mesh mesh = read(every_style + "GRID,1,,9.,9.,9.\n");
  EXPECT_EQ(mesh.points,
            (std::vector<Vec3>{
                {0, 0, 0}, {2, 0, 0}, {2, 3, 0}, {0, 3, 0}, {0, 0, 4}, {2, 0, 4}, {2, 3, 4}, {0, 3, 4}}));
  EXPECT_EQ(elements_in(mesh, "property:1"), (Ids{1, 2, 3, 4, 5, 6}));
  for (Index e = 0; e < 6; ++e)
    EXPECT_TRUE(std::ranges::equal(mesh.elements.nodes(e), std::array{0, 1, 2, 3, 4, 5, 6, 7}));
  EXPECT_EQ(nodes_in(mesh, "9"), (Ids{1, 2, 3, 8}));
}

TEST(Nastran, AFileCutShortAnywhereIsRefused) {
  for (std::size_t size = 0; size + 1 < every_style.size(); ++size) {
    EXPECT_THAT(refusal("a.bdf", every_style.substr(0, size)), HasSubstr("a.bdf")) << size;
  }
}

TEST(Nastran, AllItsExtensionsAreKnownInAnyCase) {
  for (const char* name : {"a.BDF", "a.nas", "a.Dat", "a.fem", "a.blk", "a.bulk"})
    EXPECT_EQ(read_deck(name, plate).elements.size(), 2);
  EXPECT_THAT(refusal("a.txt", plate), HasSubstr("Nastran (.bdf"));
}

TEST(Nastran, ElementsKeepTheirCornersAndLinksAreLeftOut) {
  const Mesh mesh =
      read(grids +
           "GRID,7,,0.,0.,1.\nCTRIA6,1,1,1,3,4,2,5,6\nCONROD,2,1,2,1,.1\nCBAR,3,1,4,4,0.,0.,1.\nCTETRA,4,1,1,"
           "2,4,7\n"
           "CPYRAM,5,1,1,2,5,4,7\nCONM2,6,1,,2.\nRBE2,7,1,123,2,3\nCBUSH,8,1,1,2\nFORCE,1,1,,1.\n=,*1,==\n");
  EXPECT_THAT(mesh.elements.kinds,
              ElementsAre(Kind::triangle, Kind::line, Kind::line, Kind::tet, Kind::pyramid));
  EXPECT_THAT(mesh.elements.corners, ElementsAre(0, 2, 3, 0, 1, 3, 3, 0, 1, 3, 6, 0, 1, 4, 3, 6));
  EXPECT_THAT(labels_of(mesh), ElementsAre("line:1", "surface:1", "volume:1"));
  EXPECT_EQ(elements_in(mesh, "1"), (Ids{1, 3, 4, 5}));
}

TEST(Nastran, CoordinateSystemsMayBeChainedAndComeLate) {
  const Mesh mesh = read(plate + R"(GRID,11,1,2.,90.,3.
GRID,12,2,2.,90.,180.
GRID,13,3,1.,2.,3.
GRID,14,4,1.,2.,3.
GRID,15,5,2.,90.,1.
GRID,16,6,2.,90.,0.
GRID,17,,0.,0.,0.,1
CORD1R,4,11,21,22
CORD1C,5,1,2,4
CORD1S,7,1,2,4,6,2,5,3
CORD2R,3,1,1.,90.,0.,1.,90.,1.
,2.,90.,0.
CORD2C,1,,10.,0.,0.,10.,0.,1.
,11.,0.,0.
CORD2S,2,,0.,0.,5.,0.,0.,6.
,1.,0.,5.
GRID,21,1,2.,90.,4.
GRID,22,,9.,2.,3.
)");
  expect_node_at(mesh, 11, {10, 2, 3});
  expect_node_at(mesh, 12, {-2, 0, 5});
  expect_node_at(mesh, 13, {8, 2, 3});
  expect_node_at(mesh, 14, {9, 0, 6});
  expect_node_at(mesh, 15, {1, 0, 2});
  expect_node_at(mesh, 16, {3, 0, 0});
  expect_node_at(mesh, 17, {0, 0, 0});
}

TEST(Nastran, GrdsetGivesTheSystemOfGridsThatNameNone) {
  const Mesh mesh = read(plate + "GRID,7,0,1.,1.,1.\nGRDSET,,3\nCORD2R,3,,0.,0.,5.,0.,0.,6.\n,1.,0.,5.\n");
  expect_node_at(mesh, 5, {1, 1, 5});
  expect_node_at(mesh, 7, {1, 1, 1});
}

TEST(Nastran, IncludesAreSoughtBesideTheirIncluderAndTheTopFile) {
  Files files{{"my parts/one.blk", "include \"grids.blk\"\nINCLUDE my parts/quads.blk\nENDDATA\nCQUAD4,9\n"},
              {"my parts/grids.blk", grids},
              {"my parts/quads.blk", "CQUAD4,1,7,1,2,5,4"},
              {"empty.blk", ""}};
  const std::string top = "INCLUDE 'my parts\\\n    one.blk'\nINCLUDE 'empty.blk'\nCQUAD4,2,8,2,3,6,5\n";
  EXPECT_EQ(read_deck("a.bdf", top, files).elements.ids, (Ids{1, 2}));
  files["my parts/quads.blk"] = "\n\nCQUAD4,1,7,1,2,5,44";
  EXPECT_THAT(refusal("a.bdf", top, files), HasSubstr("quads.blk:3: element 1 uses node 44"));
}

TEST(Nastran, EndlessIncludesAreRefused) {
  EXPECT_THAT(refusal("a.bdf", "INCLUDE 'b'", {{"b", "\nINCLUDE './a.bdf'"}}),
              HasSubstr("b:2: the includes form a cycle"));
  Files doubling{{"40", "$"}};
  for (int k = 0; k < 40; ++k)
    doubling[std::to_string(k)] = fmt::format("INCLUDE '{0}'\nINCLUDE '{0}'\n", k + 1);
  EXPECT_THAT(refusal("a.bdf", "INCLUDE '0'", doubling), HasSubstr("nested more than 32 deep"));
  EXPECT_THAT(refusal("a.bdf", "INCLUDE '10'", doubling), HasSubstr("included more than 1000 times"));
}

TEST(Nastran, LookingAheadForIncludesSeesOnlyThoseThatAreRead) {
  const Files files{{"twice", "$ INCLUDE 'gone'\nENDDATA\nINCLUDE 'gone'\n"}, {"plate", plate}};
  EXPECT_EQ(
      read_deck("a.bdf", "INCLUDE twice\nINCLUDE twice $ again\nINCLUDE 'pl\nate'\n", files).elements.ids,
      (Ids{1, 2}));
}

TEST(Nastran, APropertyWithTooHighANumberNamesNoOther) {
  EXPECT_THAT(labels_of(read(plate + "$* Property: far\nPSHELL,4294967303\n")), ElementsAre("7", "8"));
}

TEST(Nastran, AFaultIsNamedWithItsLine) {
  const std::vector<std::array<std::string, 2>> faults{
      {"=,*1,=,*1.,==", ":9: Replication"},
      {"GRID,7,,=,*1.", ":9: expected a finite number, but found \"=\". Replication"},
      {"BEGIN SUPER=2", ":9: BEGIN SUPER=2 starts a superelement"},
      {"BEGIN BULK SUPER=2", ":9: BEGIN BULK SUPER=2"},
      {"SELOC,1,1,2,3,4,5,6", ":9: SELOC makes or moves geometry"},
      {"CTRIAX6,3,1,1,2,3,4,5,6", ":9: CTRIAX6 elements are not supported"},
      {"CNEW4          3       1       1", ":9: CNEW4 elements are not supported"},
      {"GRID,7,3,0.,0.,0.", ":9: this card is given in coordinate system 3"},
      {"GRID,7,3\nCORD1R,3,1,2,7", ":10: coordinate system 3 rests on itself"},
      {"GRID,7,3\nCORD1R,3,1,2,3", ":10: the three points of coordinate system 3 lie on one line"},
      {"GRID,7,3\nCORD1R,3,1,2,99", ":10: coordinate system 3 uses grid 99"},
      {"CORD1R,3,1,2,4\nCORD1C,3,1,2,4", ":10: coordinate system 3 is defined otherwise"},
      {"CORD2R,3,,0.,0.,0.,0.,0.,1.", ":9: CORD2R 3 lacks its third point"},
      {"GRID,6,,5.,5.,5.", "a.bdf:6 both have the number 6"},
      {"CTRIA3,2,1,1,2,4", "a.bdf:8 both have the number 2"},
      {"GRID,99999999999", ":9: expected a grid number, but found \"99999999999\". The highest"},
      {"GRID,7,,nan", ":9: expected a finite number"},
      {"GRID 7 0 1. 2. 3.", ":9: cannot tell the fields of this GRID apart"},
      {"GRID           7             1,5", ":9: cannot tell the fields"},
      {"GRID*,7,,1.,2.,*A", ":9: the file ends inside GRID 7"},
      {"CHEXA,3,1,1,2,3,4,5,6\nPARAM,POST,0", ":9: this is CHEXA 3, which has 6 of 8 nodes"},
      {"CHEXA,3,1,1,2,3,4,5,6,+A\n+B,7,8", ":10: continuation +B does not match the marker +A"},
      {"SET1,3,1,2,3,4,5,6,7,+A", ":9: SET1 3 lacks its continuation +A"},
      {"SET1,3,1,THRU", ":9: expected a number or a whole range"},
      {"INCLUDE 'absent.bdf'", ":9: the included file \"absent.bdf\" is not there"},
      {"INCLUDE 'open", ":9: the name in this INCLUDE has no closing quote"},
      {"BEGIN BULK", ":9: the file ends without ENDDATA"},
      {"CTRIA3,3,1,1,2,3\nCTRIA3,4,1,4,5,6\nCTRIA3,5,1,1,1,2",
       ":9: element 3 has zero area, and 2 more are degenerate"}};
  for (const auto& [card, says] : faults) EXPECT_THAT(refusal("a.bdf", plate + card), HasSubstr(says));
  EXPECT_THAT(refusal("a.bdf", "\xFF\xFE$"), HasSubstr("UTF-16"));
  EXPECT_THAT(refusal("a.bdf", plate + "INCLUDE b", {{"b", "$\rGRID,7\r"}}),
              HasSubstr("b:1: the lines end in"));
}

TEST(Nastran, AGridRepeatedInPlaceIsOne) { EXPECT_EQ(read(grids + plate).node_ids, (Ids{1, 2, 3, 4, 5, 6})); }

TEST(NastranGroups, HugeNumbersAndRangesCostNothing) {
  const Mesh mesh = read(
      plate + "GRID,2147483647,,3.,0.\nCTRIA3,99999999,1,3,2147483647,6\nSET3,5,ELEM,2,THRU,999999999999\n");
  EXPECT_EQ(elements_in(mesh, "5"), (Ids{2, 99999999}));
  EXPECT_EQ(nodes_in(mesh, "1"), (Ids{3, 6, 2147483647}));
}

TEST(NastranGroups, ASetWithNoHintIsOfWhatExists) {
  const Mesh mesh = read("SET 11 = 1, 4\nSET 12 = 1,2\nSET 13 = 2, 50\nSET 14 = 1.5, 2.5\nSET 15 = 1, 3\n" +
                         plate + "CONM2,50,1\nCONM2,3,1\nSET1,16,3,6\n");
  EXPECT_THAT(labels_of(mesh),
              ElementsAre("7", "8", "11", "nodes:12", "elements:12", "13", "nodes:15", "elements:15", "16"));
  EXPECT_EQ(elements_in(mesh, "11"), (Ids{implied, implied}));
  EXPECT_EQ(elements_in(mesh, "13"), Ids{2});
  EXPECT_EQ(nodes_in(mesh, "nodes:12"), (Ids{1, 2}));
}

TEST(NastranGroups, ListsHaveRangesStepsAndExceptions) {
  const Mesh mesh = read(
      "SET 11 = 1 THRU 5 EXCEPT 2,\n 4, 6\nset 12 = 1 thru 99 by 2 except 3\nSET 13 = ALL\nSET 14 = 4 THRU\n "
      "5\n" +
      plate +
      "SET,15,GRID,LIST\n+,1,THRU,4,EXCEPT,2,ENDTHRU,2\nSET3,16,PROP,8\nSET,17,ELEM,PROP\n+,7\nSET,18,GRID,"
      "BBOX\n+,0.,0.\n");
  EXPECT_EQ(nodes_in(mesh, "11"), (Ids{1, 3, 5, 6}));
  EXPECT_EQ(nodes_in(mesh, "nodes:12"), (Ids{1, 5}));
  EXPECT_EQ(elements_in(mesh, "13"), (Ids{1, 2}));
  EXPECT_EQ(nodes_in(mesh, "14"), (Ids{4, 5}));
  EXPECT_EQ(nodes_in(mesh, "15"), (Ids{1, 2, 3, 4}));
  EXPECT_EQ(elements_in(mesh, "16"), Ids{2});
  EXPECT_EQ(elements_in(mesh, "17"), Ids{1});
}

TEST(NastranGroups, TwoSetsOfOneNumberStayApart) {
  const Mesh mesh = read("SUBCASE 1\n SET 3 = 4\nSUBCASE 2\n SET 3 = 5\n" + plate);
  EXPECT_EQ(nodes_in(mesh, "set 3 #2"), Ids{5});
  EXPECT_ANY_THROW(nodes_in(mesh, "3"));
}

TEST(NastranGroups, ABlankPropertyIsTheElementsOwnNumber) {
  EXPECT_THAT(labels_of(read(grids + "CQUAD4,1,,1,2,5,4\nCQUAD4,2,,2,3,6,5\nPSHELL,2\n")), ElementsAre("2"));
}

TEST(NastranGroups, HyperMeshNamesSetsPropertiesAndComponents) {
  const Mesh mesh = read(
      "SET 1 = 1,2\n$HMSET        1        1 \"feed line\"\nSET 2 = 1\n$HMSET        2        3 \"of "
      "components\"\n" +
      plate + R"(CTRIA3,10000001,7,1,2,4
CTRIA3,10000002,7,2,5,4
$HMMOVE        5
$              210000001THRU    10000002
$HMDPRP
$              1
$HMNAME COMP                   4"skin"        7 "thin" 4
$HMNAME COMP                   5"pad"
$HMNAME PROP                   7"thin" 4
)");
  EXPECT_THAT(labels_of(mesh), ElementsAre("thin", "8", "skin", "pad", "feed line"));
  EXPECT_EQ(nodes_in(mesh, "feed line"), (Ids{1, 2}));
  EXPECT_EQ(elements_in(mesh, "skin"), Ids{1});
  EXPECT_EQ(elements_in(mesh, "component:5"), (Ids{2, 10000001, 10000002}));
}

TEST(NastranGroups, OtherPreprocessorsNameProperties) {
  for (const char* comment :
       {"$ Elements and Element Properties for region : web 2", "$ Femap with NX Nastran Property 8 : web 2",
        "$ANSA_NAME_COMMENT;8;PSHELL;web 2;;NO;NO;", "$*  Property: web 2::wing::[3]"}) {
    EXPECT_THAT(labels_of(read(plate + "PSHELL,7\n" + comment + "\nPSHELL,8\n")), ElementsAre("7", "web 2"));
  }
}

TEST(NastranGroups, NamesAreValidUtf8) {
  EXPECT_THAT(labels_of(read(plate + "$HMNAME PROP 7\"T\xFCr\"\n$HMNAME PROP 8\"Tür\"\n")),
              ElementsAre("T\uFFFDr", "Tür"));
}

}  // namespace
}  // namespace wetout::test
