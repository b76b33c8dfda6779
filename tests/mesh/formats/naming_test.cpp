#include <random>

#include "decks.hpp"
#include "mesh/formats/id_list.hpp"
#include "mesh/input_error.hpp"
#include "src/case/groups.hpp"

namespace wetout::test {
namespace {

Mesh strip(const std::string& more) {
  return read_deck("a.bdf",
                   "GRID,1\nGRID,2,,1.\nGRID,3,,0.,1.\nGRID,4,,1.,1.\nGRID,5\nCTRIA3,1,1,1,2,3\nCTRIA3,2,2,2,"
                   "4,3\nCROD,3,2,1,2\n" +
                       more);
}

TEST(GroupNames, NamesakesMustBeToldApart) {
  const Mesh mesh = strip("SET3,1,GRID,4\n$HMMOVE 1\n$   2\n");
  EXPECT_THAT([&] { elements_in(mesh, "1"); },
              testing::ThrowsMessage<InputError>(
                  HasSubstr("Say which: \"property:1\", \"component:1\", \"set:1\".")));
  EXPECT_EQ(elements_in(mesh, "component:1"), (Ids{1, 2}));
  EXPECT_EQ(nodes_in(mesh, "point:1"), Ids{4});
}

TEST(GroupNames, OtherDimensionsCountOnlyIfNothingElseDoes) {
  const Mesh mesh = strip("SET3,2,GRID,1\nSET3,9,GRID,1\n");
  const auto shells = [&](const std::string& name) {
    return select(mesh.elements.ids, find_elements(mesh, "a.bdf", name, "this preform", "a.toml:1", 2, 3));
  };
  EXPECT_EQ(shells("2"), Ids{2});
  EXPECT_EQ(shells("9"), Ids{implied});
  EXPECT_EQ(elements_in(mesh, "property:2"), (Ids{2, 3}));
}

TEST(GroupNames, NamesakesOnTheSameCornersMeanTheElements) {
  const Mesh mesh = strip("SET3,1,GRID,1,2,3,5\n");
  EXPECT_EQ(elements_in(mesh, "1"), Ids{1});
  EXPECT_THAT(labels_of(mesh), ElementsAre("1", "line:2", "surface:2", "set:1"));
}

TEST(IdList, KnowsBeforehandAboutHowManyItLists) {
  const IdIndex index(Ids{2, 3, 4, 5, 6, 9, 10, 11, 40});
  const auto expect = [&](Id first, Id last, Id step, const std::vector<Index>& positions, int most) {
    IdList list;
    list.add_range(first, last, step);
    EXPECT_EQ(list.positions_in(index), positions);
    EXPECT_EQ(list.most_in(index), most);
  };
  expect(5, 9, 1, {3, 4, 5}, 3);
  expect(0, 12, 4, {2}, 4);
  expect(10, 999'999'999'999, 2, {6, 8}, 3);
  expect(12, 39, 1, {}, 0);
  expect(41, 50, 1, {}, 0);
}

TEST(IdIndex, FindsNumbersHoweverTheyAreSpread) {
  std::mt19937 random(1);
  for (const Id stride : {Id{1}, Id{2}, Id{1000}, Id{1} << 50}) {
    Ids ids(300);
    for (Index k = 0; k < count(ids); ++k) ids[k] = k < 150 ? k - 20 : k * stride - 20;
    const Ids ascending = ids;
    for (int pass = 0; pass < 2; ++pass, std::ranges::shuffle(ids, random)) {
      const IdIndex index(ids);
      for (Index k = 0; k < count(ids); ++k) ASSERT_EQ(index.find(ids[k]), k);
      EXPECT_EQ(index.find(-21), -1);
      EXPECT_EQ(index.find(ascending[200] + 1) < 0, stride > 1);
      Ids between;
      index.for_each_between(100, ascending[200], [&](Id id, Index) { between.push_back(id); });
      EXPECT_EQ(between, Ids(ascending.begin() + 120, ascending.begin() + 201));
    }
  }
}

}  // namespace
}  // namespace wetout::test
