#include <gmock/gmock.h>

#include "mesh/input_error.hpp"
#include "mesh/shapes.hpp"
#include "src/case/build_model.hpp"
#include "src/case/groups.hpp"
#include "src/case/units.hpp"
#include "support/environment.hpp"

namespace wetout::test {
namespace {

using testing::AllOf;
using testing::DoubleEq;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;
using testing::ThrowsMessage;

const std::string good = R"([mesh]
shape = "plate"
size = "1000 500 mm"
cells = [10, 5]
[resin]
viscosity = "100 cP"
[[preform]]
on = "body"
permeability = [3e-10, 1.5e-10]
direction = [2, 0, 0]
porosity = 0.5
thickness = "3 mm"
[[gate]]
name = "main"
on = "left"
pressure = "6 barg"
[[vent]]
on = "right"
pressure = "ambient"
[[sensor]]
name = "mid"
at = "120 40 1 mm"
)";

Case parse(const std::string& text, const std::vector<std::string>& overrides = {}) {
  Case input = parse_case(text, "a.toml", overrides);
  distribute_model(alone(), input, lay_case_on_mesh(input, input.mesh.load()));
  return input;
}

std::string changed(const std::string& from, const std::string& to) {
  return std::string(good).replace(good.find(from), from.size(), to);
}

TEST(Units, AreUnderstoodAsPeopleTypeThem) {
  for (const char* text :
       {"0.1", "0.1 Pa s", "0.1Pa.s", "0.1 Pa·s", "100 mPa*s", "100\u00A0cP", " +1e0 P "}) {
    EXPECT_THAT(parse_measured(text, quantities::viscosity).values, ElementsAre(DoubleEq(0.1))) << text;
  }
  for (const char* text : {"1e-10 m^2", "1e-6 cm²", "100 µm2", "101.325 darcy"}) {
    EXPECT_NEAR(parse_measured(text, quantities::permeability).values.at(0), 1e-10, 1e-16) << text;
  }
  EXPECT_THAT(parse_measured("1, −2 3 in", quantities::coordinate).values,
              ElementsAre(DoubleEq(0.0254), DoubleEq(-0.0508), DoubleEq(0.0762)));
  EXPECT_NEAR(parse_measured("14.696 psi", quantities::pressure).values.at(0), 101325, 1);
}

TEST(Case, IsReadInSiUnits) {
  const Case input = parse(good);
  EXPECT_DOUBLE_EQ(input.process.resin.viscosity.at(0), 0.1);
  EXPECT_EQ(input.process.air_pressure, 101325);
  EXPECT_EQ(input.process.gates.at(0).pressure.at(0), 701325);
  EXPECT_EQ(input.process.vents.at(0).name, "right");
  EXPECT_DOUBLE_EQ(input.preforms.at(0).plies.at(0).fabric.thickness, 0.003);
  EXPECT_EQ(input.preforms.at(0).plies.at(0).fabric.direction.vector, (Vec3{1, 0, 0}));
  EXPECT_LT(norm(input.sensors.at(0).at - Vec3{0.12, 0.04, 0.001}), 1e-15);
  EXPECT_EQ(parse(good + "[mold]\nambient = '900 mbar'").process.gates.at(0).pressure.at(0), 690'000);
}

TEST(Case, AsUnderstoodIsACaseThatMeansTheSame) {
  const Case input =
      parse(changed("main", R"(a \"b\" \\ é)"), {"run.end_time=2 h", "output.times=['1 min', 30]"});
  const Case again = parse(input.understood);
  EXPECT_EQ(again.understood, input.understood);
  EXPECT_EQ(again.process.gates.at(0).name, R"(a "b" \ é)");
  EXPECT_EQ(again.process.gates.at(0).pressure.at(0), 701325);
  EXPECT_EQ(again.run.end_time, 7200);
  EXPECT_THAT(again.output_times, ElementsAre(30, 60));
}

TEST(Case, SavedByWindowsMeansTheSame) {
  std::string text = "\xEF\xBB\xBF";
  for (const char c : good) text += c == '\n' ? " \r\n" : std::string(1, c);
  EXPECT_EQ(parse(text).understood, parse(good).understood);
}

TEST(Case, OverridesReachEveryKindOfKey) {
  const Case input =
      parse(good, {"resin.viscosity=0.2", "gate.main.pressure=3 barg", "preform.body.permeability[0]=2e-10",
                   "vent[0].pressure=\"20 mbar\"", "solver.preconditioner=jacobi"});
  EXPECT_EQ(input.process.resin.viscosity.at(0), 0.2);
  EXPECT_EQ(input.process.gates.at(0).pressure.at(0), 401325);
  EXPECT_THAT(input.preforms.at(0).plies.at(0).fabric.permeability, ElementsAre(2e-10, 1.5e-10, 1.5e-10));
  EXPECT_EQ(input.process.air_pressure, 2000);
  EXPECT_EQ(input.solver.preconditioner, Preconditioning::jacobi);
}

TEST(Case, DotsInTextsAndCommentsAreNoPartsOfKeys) {
  const std::string dots(40, '.');
  for (const std::string& name : {"'a\\'#" + dots, R"("\")" + dots + '"', "'''a''" + dots + "''''"}) {
    const std::string text = changed("\"main\"", name);
    EXPECT_EQ(parse(text).process.gates.size(), 1U);
    EXPECT_THAT([&] { parse(text + "a.b.c.d.e.f.g.h.i.j.k.l.m.n.o.p.q = 1"); },
                ThrowsMessage<InputError>(StartsWith("a.toml:23: this is no line of a case")));
  }
}

TEST(Case, EachUseOfALibrarysEntryHasItsValuesAndTheirLines) {
  const std::string text =
      "library = 'lib'\n" + good + "[[preform]]\nfabric = 'f'\nthickness = 1e-3\n[[preform]]\nfabric = 'f'\n";
  const auto with_library = [&](const std::string& more) {
    return parse_case(text, "a.toml", {}, [&](const std::filesystem::path&) {
      return "[fabric.f]\nporosity = 0.30000000000000004\npermeability = '1 D'\n" + more;
    });
  };
  EXPECT_EQ(with_library("thickness = 2e-3").preforms.at(2).plies.at(0).fabric.porosity, 0.30000000000000004);
  EXPECT_THAT([&] { with_library("thickness = 7"); },
              ThrowsMessage<InputError>(StartsWith("lib:4: thickness")));
  EXPECT_THAT([&] { with_library("[fabric.f.compaction]\nstress = [0, 1]\nfibre_fraction = [5, 6]"); },
              ThrowsMessage<InputError>(StartsWith("lib:6: fibre_fraction")));
}

TEST(Case, ABadOverrideIsBlamedAndNotTheFile) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"resin.viscosty=1", "Did you mean \"viscosity\"?"},
      {"rezin.viscosity=1", "Did you mean \"resin\"?"},
      {"gate.mian.pressure=2e5", "Did you mean \"main\"?"},
      {"preform.body.permeability[2]=1e-10", "has no entry [2]"},
      {"preform.body.permeability[0]=5", "must be from"},
      {"preform.body.porosity[0]=0.4", "single value"},
      {"gate.main.name=caf\xE9", "not in UTF-8"},
      {"run.steps=1e300", "a whole number from"},
      {"resin.viscosity", "KEY=VALUE"}};
  for (const auto& fault : faults) {
    EXPECT_THAT([&] { parse(good, {fault.first}); },
                ThrowsMessage<InputError>(AllOf(StartsWith("--set"), HasSubstr(fault.second))));
  }
}

TEST(Case, AFaultIsNamedWithItsLineAndItsCure) {
  struct Fault {
    std::string from, to;
    int line;
    std::string says;
  };
  const std::vector<Fault> faults{
      {"viscosity =", "viscosty =", 6, "Did you mean \"viscosity\"?"},
      {"\"100 cP\"", "100 cP", 6, "go in straight quotes"},
      {"100 cP", "100 mm", 6, "Use one of: Pa s"},
      {"100 cP", "0,1 Pa s", 6, "decimal point"},
      {"\"100 cP\"", "nan", 6, "must be from"},
      {"\"100 cP\"", "true", 6, "a number with its unit"},
      {"porosity = 0.5", "porosity = 50", 11, "\"50 %\""},
      {"porosity = 0.5", "", 7, "needs \"porosity\""},
      {"\"3 mm\"", "3", 12, "A plain number is in SI units"},
      {"thickness = \"3 mm\"", "", 7, "needs \"thickness\""},
      {"1.5e-10]", "1.5e-14]", 9, "K1 and K2 are 20000 times apart, and the most is 10000"},
      {"3e-10, 1.5e-10]", "3e-20, 1.5e-10]", 9, "raise the lowest to 1.5e-14"},
      {"1.5e-10]", "1.5e-10, 1e-17]\nnormal = [0, 0, 1]", 9, "K1, K2 and K3 are 30000000 times apart"},
      {"direction = [2, 0, 0]", "", 7, "K1 and K2 differ"},
      {"[2, 0, 0]", "[0, 0, 1]", 10, "normal to element"},
      {"[2, 0, 0]", "[2, 0, 0]\nnormal = [0, 0, 1]", 11, "Remove \"normal\""},
      {"\"body\"", "\"left\"", 8, "needs shells or solids"},
      {"[[gate]]", "[gate]", 13, "[[gate]]"},
      {"[[gate]]", "[[vent]]", 1, "no gate"},
      {"\"left\"", "\"lefft\"", 15, "left, right, front, back, body. Did you mean \"left\"?"},
      {"6 barg", "6 bar", 16, "barg for gauge, bara for absolute"},
      {"6 barg", "0.5 bara", 16, "the vent is at 101325 Pa"},
      {"\"right\"", "\"left\"", 18, "lies wholly on other gates"},
      {"[[vent]]\non = \"right\"\npressure = \"ambient\"", "", 1, "needs \"air_pressure\""},
      {"\"120 40 1 mm\"", "[120, 40, 1]", 22, "off the mesh"},
      {"cells", "unit = 'mm'\ncells", 4, "Remove it"},
      {"[10, 5]", "[10, 0]", 4, "each 1 or more"},
      {"on = \"left\"", "at = [0, 0.25, 0]", 15, "such as radius"},
      {"on = \"left\"", "box = [[-1, -1, -1], [0, 0, 0]]", 15, "such as radius"},
      {"on = \"left\"", "at = [0, 250, 0]\nradius = 0.01", 15, "off the mesh"},
      {"on = \"left\"", "box = [[2, 2, 2], [3, 3, 3]]", 15, "there is no node there"},
      {"on = \"left\"", "box = [0, 0, 0]", 15, "a list of 2 points"},
      {"on = \"left\"", "on = 'left'\nradius = 0.01", 16, "Remove \"radius\""},
      {"on = \"left\"", "on = 'left'\nat = [0, 0, 0]", 16, "Only one of"},
      {"on = \"left\"", "", 13, "say where this gate is"},
      {"on = \"left\"", "points = [[0, 0, 0], [0, 500, 0]]", 15, "off the mesh"},
      {"on = \"body\"", "box = [[0, 0, 0], [0.5, 1, 0]]", 7, "nor 49 more"},
      {"on = \"body\"", "box = [[0, 0, 1], [1, 1, 2]]", 8, "no element's centre"},
      {"on = \"body\"", "resolve_thickness = true", 7, "one value or three"},
      {"on = \"body\"", "angle = 30\ntoward = [1, 0, 0]", 9, "picks neither side"},
      {"on = \"body\"", "plies = [{ thickness = 0.001, porosity = 0.5, permeability = 1e-10 }]", 9,
       "each has its own"},
      {"[2, 0, 0]", "{ around = [0, 1, 0], through = [0.5, 0, 0] }", 10, "normal to element"},
      {"[2, 0, 0]", "{ file = 'absent.csv' }", 10, "there is no file absent.csv"},
      {"1.5e-10]", "1.5e-10, 1e-12]\nresolve_thickness = true", 23, "needs \"layer\""},
      {"[[sensor]]", "[[runner]]\non = 'body'\ndiameter = 0.01\n[[sensor]]", 21, "It needs lines"},
      {"[[sensor]]", "[[runner]]\non = 'back'\n[[sensor]]", 20, "needs \"diameter\""},
      {"[[sensor]]", "[[runner]]\nbox = [[0, 0, 0], [1, 0.1, 0]]\ndiameter = 0.01\n[[sensor]]", 21,
       "more than one row"},
      {"[[gate]]",
       "angle = 45\n[[preform]]\nadd = true\ntoward = [0, 0, -1]\npermeability = 1e-9\nporosity = "
       "0.9\nthickness = 0.001\n[[gate]]",
       16, "a stack has one side"},
      {"cells", "refine = 10\ncells = [100, 50]\n#", 4, "the limit is 200 million"},
      {"[10, 5]", "[10, nan]", 4, "each 1 or more"},
      {"[mesh]", "format = 1e300\n[mesh]", 1, "reads format 1"},
      {"[mesh]", "format = 2\n[mesh]", 1, "reads format 1"}};
  for (const Fault& fault : faults) {
    EXPECT_THAT([&] { parse(changed(fault.from, fault.to)); },
                ThrowsMessage<InputError>(
                    AllOf(StartsWith("a.toml:" + std::to_string(fault.line) + ": "), HasSubstr(fault.says))));
  }
}

TEST(Groups, AreFoundByNameOrNumberAndTwinsByDimension) {
  Mesh mesh = make_box({1, 1, 0}, {2, 2, 1}, Kind::quad);
  mesh.groups = {{"", 7, 1, {0}}, {"", 7, 2, {1}}, {"inlet", 3, 1, {2}}, {"", 12, 2, {3}}};
  const auto find = [&](const std::string& name) {
    return find_elements(mesh, "m.msh", name, "the gate", "a.toml:1").at(0);
  };
  EXPECT_EQ(find("line:7"), 0);
  EXPECT_EQ(find("surface:7"), 1);
  EXPECT_EQ(find("inlet"), 2);
  EXPECT_EQ(find("12"), 3);
  EXPECT_THAT([&] { find("7"); }, ThrowsMessage<InputError>(HasSubstr("\"line:7\", \"surface:7\"")));
}

}  // namespace
}  // namespace wetout::test
