#include "src/case/units.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <cctype>
#include <initializer_list>
#include <stdexcept>

#include "src/case/spelling.hpp"

namespace wetout {
namespace {

constexpr double inch = 0.0254;
constexpr double psi = 6894.757293168;
constexpr double darcy = 9.869233e-13;
constexpr double torr = 101325.0 / 760;

const std::vector<Unit> length_units{{"m", 1},     {"cm", 1e-2},   {"mm", 1e-3},     {"um", 1e-6},
                                     {"in", inch}, {"inch", inch}, {"ft", 12 * inch}};
const std::vector<Unit> fraction_units{{"", 1}, {"%", 0.01}};

std::string replaced(std::string_view original,
                     std::initializer_list<std::pair<std::string_view, std::string_view>> changes) {
  std::string text(original);
  for (const auto& [from, to] : changes) {
    std::string changed;
    std::size_t start = 0;
    for (std::size_t at = 0; (at = text.find(from, start)) != std::string::npos; start = at + from.size())
      changed.append(text, start, at - start).append(to);
    if (start > 0) text = changed.append(text, start);
  }
  return text;
}

/// One spelling for "Pa s", "Pa.s" and "Pa·s", for "m^2" and "m²", and for both letters mu.
std::string plain_unit(std::string_view name) {
  return replaced(name, {{" ", ""},
                         {".", ""},
                         {"*", ""},
                         {"-", ""},
                         {"^", ""},
                         {"(", ""},
                         {")", ""},
                         {"\u00B7", ""},
                         {"\u22C5", ""},
                         {"\u00B2", "2"},
                         {"\u00B3", "3"},
                         {"\u00B5", "u"},
                         {"\u03BC", "u"}});
}

}  // namespace

namespace quantities {

const Quantity coordinate{length_units, -1e7, 1e7, "\"120 40 6 mm\""};
const Quantity length{length_units, 1e-6, 200, "\"500 mm\""};
const Quantity thickness{length_units, 1e-6, 1, "\"3 mm\""};
const Quantity permeability{{{"m2", 1},
                             {"cm2", 1e-4},
                             {"mm2", 1e-6},
                             {"um2", 1e-12},
                             {"in2", inch * inch},
                             {"D", darcy},
                             {"darcy", darcy},
                             {"mD", 1e-3 * darcy}},
                            1e-20,
                            1e-3,
                            "1e-10 or \"100 darcy\""};
const Quantity porosity{fraction_units, 1e-4, 1, "0.5 or \"50 %\""};
const Quantity fraction{fraction_units, 0, 1, "0.001 or \"0.1 %\""};
const Quantity viscosity{
    {{"Pa s", 1}, {"mPa s", 1e-3}, {"cP", 1e-3}, {"cps", 1e-3}, {"P", 0.1}, {"poise", 0.1}},
    1e-5,
    1e4,
    "\"100 cP\""};
const Quantity pressure{{{"Pa", 1},
                         {"hPa", 100},
                         {"kPa", 1e3},
                         {"MPa", 1e6},
                         {"mbar", 100},
                         {"bar", 1e5},
                         {"bara", 1e5},
                         {"psi", psi},
                         {"psia", psi},
                         {"atm", 101325},
                         {"torr", torr},
                         {"Torr", torr},
                         {"barg", 1e5, true},
                         {"mbarg", 100, true},
                         {"kPag", 1e3, true},
                         {"psig", psi, true}},
                        0,
                        1e9,
                        "\"2 barg\", \"20 mbar\", \"ambient\" or \"vacuum\""};
const Quantity time{
    {{"s", 1}, {"ms", 1e-3}, {"sec", 1}, {"min", 60}, {"h", 3600}, {"hr", 3600}}, 0, 1e12, "\"40 min\""};
const Quantity angle{{{"deg", 1}, {"degrees", 1}, {"\u00B0", 1}}, -360, 360, "45"};
const Quantity flow_rate{{{"m3/s", 1},
                          {"cc/s", 1e-6},
                          {"cc/min", 1e-6 / 60},
                          {"cm3/s", 1e-6},
                          {"cm3/min", 1e-6 / 60},
                          {"mm3/s", 1e-9},
                          {"mL/s", 1e-6},
                          {"mL/min", 1e-6 / 60},
                          {"ml/s", 1e-6},
                          {"ml/min", 1e-6 / 60},
                          {"L/s", 1e-3},
                          {"L/min", 1e-3 / 60},
                          {"l/min", 1e-3 / 60},
                          {"L/h", 1e-3 / 3600}},
                         0,
                         0.1,
                         "\"100 cc/min\""};
const Quantity density{
    {{"kg/m3", 1}, {"g/cm3", 1e3}, {"g/cc", 1e3}, {"g/mL", 1e3}, {"kg/L", 1e3}, {"lb/ft3", 16.018463}},
    100,
    2e4,
    "1100 or \"1.1 g/cm3\""};
const Quantity acceleration{{{"m/s2", 1}, {"mm/s2", 1e-3}, {"g", 9.80665}}, -1e3, 1e3, "[0, 0, -9.81]"};
const Quantity stress{
    {{"Pa", 1}, {"kPa", 1e3}, {"MPa", 1e6}, {"mbar", 100}, {"bar", 1e5}, {"psi", psi}, {"atm", 101325}},
    0,
    1e9,
    "\"1 bar\""};
const Quantity fibre_fraction{fraction_units, 0.01, 0.95, "0.52 or \"52 %\""};
const Quantity exponent{{{"", 1}}, 1e-3, 1, "0.06"};
const Quantity temperature{{{"K", 1},
                            {"C", 1, false, 273.15},
                            {"\u00B0C", 1, false, 273.15},
                            {"degC", 1, false, 273.15},
                            {"F", 5.0 / 9, false, 459.67 * 5 / 9},
                            {"\u00B0F", 5.0 / 9, false, 459.67 * 5 / 9}},
                           200,
                           800,
                           "\"40 C\""};
const Quantity molar_energy{{{"J/mol", 1}, {"kJ/mol", 1e3}, {"kcal/mol", 4184}}, 1e3, 3e5, "\"55 kJ/mol\""};

}  // namespace quantities

const Unit& find_unit(std::string_view name, const Quantity& quantity) {
  const std::string wanted = plain_unit(name);
  std::vector<std::string> names;
  for (const Unit& unit : quantity.units) {
    if (plain_unit(unit.name) == wanted) return unit;
    if (!unit.name.empty()) names.emplace_back(unit.name);
  }
  // No nearest spelling is offered: mPa and MPa are one letter apart.
  throw std::invalid_argument(
      fmt::format("\"{}\" is not a unit for it. Use one of: {}.", shortened(name), list_of(names)));
}

Measured parse_measured(std::string_view typed, const Quantity& quantity) {
  const std::string text =
      replaced(typed, {{"\u00A0", " "}, {"\u202F", " "}, {"\t", " "}, {"\u2212", "-"}, {", ", " "}});
  const char* at = text.data();
  const char* const end = at + text.size();
  Measured measured{{}, &quantity.units.front()};
  for (;;) {
    while (at != end && (*at == ' ' || *at == '+')) ++at;
    if (at == end || std::isalpha(static_cast<unsigned char>(*at)) != 0)
      break;  // "in" is not the start of "inf"
    double value = 0;
    const auto [next, error] = fast_float::from_chars(at, end, value);
    if (error != std::errc()) break;
    if (next != end && (*next == ',' || *next == '.')) {
      throw std::invalid_argument("Write numbers with one decimal point, and with no comma in them.");
    }
    measured.values.push_back(value);
    at = next;
  }
  if (measured.values.empty()) {
    throw std::invalid_argument(
        fmt::format("It should be a number with its unit, such as {}.", quantity.example));
  }
  if (at != end) measured.unit = &find_unit({at, end}, quantity);
  for (double& value : measured.values) value = value * measured.unit->in_si + measured.unit->zero;
  return measured;
}

void check_range(double value, const Quantity& quantity) {
  if (value >= quantity.least && value <= quantity.most) return;
  const std::string_view si = quantity.units.front().name;
  const std::string unit = si.empty() ? "" : " " + std::string(si);
  throw std::invalid_argument(
      fmt::format("That is {:g}{}, but it must be from {:g} to {:g}{}.\n  {}Write, for example, {}.", value,
                  unit, quantity.least, quantity.most, unit,
                  si.empty() || si == "deg" ? "" : "A plain number is in SI units. ", quantity.example));
}

}  // namespace wetout
