#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "src/case/overrides.hpp"
#include "src/case/read_sections.hpp"
#include "src/case/spelling.hpp"

namespace wetout {
namespace {

using Shape = Distribution::Shape;
using Trail = std::vector<toml::node*>;

constexpr int most_scatters = 200;
constexpr int most_listed = 1000;
/// At this a sixth of all draws are over twenty times the median.
constexpr double largest_sigma = 3;
const Quantity relative{{{"", 1}, {"%", 0.01}}, 1e-6, largest_sigma, "0.2 or \"20 %\""};
const std::vector<std::string> distribution_keys{"distribution", "range",  "values", "peak", "mean",
                                                 "sd",           "median", "cv",     "sigma"};

/// What the last name in a key measures, or null if it is no number that can take any value.
const Quantity* quantity_of(std::string key) {
  using namespace quantities;
  static const std::vector<std::pair<const Quantity*, std::vector<std::string>>> names{
      {&permeability, {"permeability"}},
      {&porosity, {"porosity"}},
      {&thickness, {"thickness", "diameter", "gap", "depth", "hole_diameter", "hole_pitch"}},
      {&length, {"size", "radius", "hole_radius", "height", "length"}},
      {&coordinate,
       {"at", "box", "points", "level", "direction", "normal", "toward", "opening", "around", "through"}},
      {&viscosity, {"viscosity"}},
      {&pressure, {"pressure", "air_pressure", "bag_pressure", "ambient"}},
      {&quantities::time, {"time", "delay", "gel_time", "end_time"}},
      {&angle, {"angle"}},
      {&flow_rate, {"flow_rate"}},
      {&density, {"density"}},
      {&acceleration, {"gravity"}},
      {&stress, {"stress"}},
      {&fibre_fraction, {"fibre_fraction", "relaxed"}},
      {&fraction, {"dry_spot_tolerance"}},
      {&exponent, {"exponent"}},
      {&temperature, {"temperature", "reference_temperature"}},
      {&molar_energy, {"viscosity_activation_energy", "gel_activation_energy"}}};
  if (key.ends_with(".value")) key.erase(key.rfind('.'));  // of a table in time
  for (const auto& [quantity, endings] : names) {
    if (std::ranges::contains(endings, key.substr(key.rfind('.') + 1))) return quantity;
  }
  return nullptr;
}

/// Whether twice a value means anything, which it does not where the zero is a matter of choice.
bool has_natural_zero(const Quantity& quantity) {
  return quantity.least >= 0 && &quantity != &quantities::pressure && &quantity != &quantities::temperature;
}

/// Of an entry of a list on the way to a key.
int position_at(const Trail& trail, std::size_t part) {
  const toml::array& list = *trail[part - 1]->as_array();
  int position = 0;
  while (list.get(position) != trail[part]) ++position;
  return position;
}

double read_sigma(Table& table) {
  const bool is_sigma = table.one_of({"cv", "sigma"}) == "sigma";
  const double given =
      table
          .need(is_sigma ? "sigma" : "cv",
                R"(the standard deviation over the mean, such as "20 %"; or "sigma", that of the logarithm)")
          .number(relative);
  return is_sigma ? given : std::sqrt(std::log1p(given * given));
}

void allow_only(Table& table, const std::vector<std::string>& keys, const std::string& of_what) {
  for (const std::string& key : distribution_keys) {
    if (key != "distribution" && !std::ranges::contains(keys, key))
      table.forbid(key, fmt::format("{} takes: {}.", of_what, list_of(keys)));
  }
}

/// Reads the distribution of one quantity, in any of its units.
class DistributionReader {
 public:
  DistributionReader(Table& table, const Quantity& quantity, double nominal, double ambient, bool is_of_gate)
      : table_(table),
        quantity_(quantity),
        ambient_(ambient),
        is_of_gate_(is_of_gate),
        read_{Shape::listed, quantity.least, quantity.most, nominal} {}

  Distribution read() && {
    const std::vector<std::string> shapes{"uniform", "log-uniform", "triangular", "normal", "lognormal"};
    const std::optional<Value> shape = table_.find("distribution");
    if (!shape && (table_.find("values") || !table_.find("range"))) return read_list();
    read_.shape = shape ? static_cast<Shape>(shape->choice(shapes)) : Shape::uniform;
    const std::string title = fmt::format("A {} distribution", shapes[static_cast<int>(read_.shape)]);
    const bool is_logarithmic = read_.shape == Shape::log_uniform || read_.shape == Shape::lognormal;
    if (shape && is_logarithmic && !has_natural_zero(quantity_))
      shape->fail(R"(This quantity has no natural zero to take ratios from. Use "normal" or "uniform".)");
    if (read_.shape == Shape::normal) {
      allow_only(table_, {"mean", "sd", "cv", "range"}, title);
      read_normal();
    } else if (read_.shape == Shape::lognormal) {
      allow_only(table_, {"median", "cv", "sigma", "range"}, title);
      if (table_.find("range")) read_range();
      read_centre("median");
      read_.spread = read_sigma(table_);
    } else if (read_.shape == Shape::triangular) {
      allow_only(table_, {"range", "peak"}, title);
      read_range();
      read_centre("peak");
    } else {
      allow_only(table_, {"range"}, title);
      read_range();
    }
    if (is_logarithmic && (read_.shape == Shape::lognormal ? read_.centre : read_.low) <= 0)
      table_.fail(title + " cannot have zero for its median or in its range. Give values above zero.");
    return read_;
  }

 private:
  Distribution read_list() {
    if (!table_.find("values") && (!table_.find("chance") || table_.find("cv") || table_.find("sd"))) {
      table_.fail(
          R"(say how this key scatters: over a "range", among "values", or by a "distribution" such as "normal".)");
    }
    allow_only(table_, {"values"}, "A list of values");
    std::optional<Value> values = table_.find("values");
    read_.values = values ? levels(*values, 1, most_listed) : std::vector{read_.centre};
    return read_;
  }

  void read_normal() {
    if (table_.find("range")) read_range();
    read_centre("mean");
    if (table_.one_of({"sd", "cv"}) == "cv") {
      Value cv = table_.need("cv", "");
      if (!has_natural_zero(quantity_) || read_.centre == 0)
        cv.fail(R"(It is unclear what that would be a share of. Give "sd", with its unit.)");
      read_.spread = read_.centre * cv.number(relative);
      return;
    }
    // A difference starts from no ambient pressure, and from no scale's zero.
    Quantity difference{quantity_.units, 0, quantity_.most - quantity_.least, quantity_.example};
    for (Unit& unit : difference.units) unit.zero = 0;
    if (&quantity_ == &quantities::pressure) difference.example = "\"0.1 bar\"";
    Value sd = table_.need("sd", R"(the standard deviation, with its unit; or "cv", such as "10 %")");
    read_.spread = sd.number(difference);
    if (read_.spread == 0) sd.fail("It must be above zero.");
  }

  void read_range() {
    Value range = table_.need("range", "the least and the most, as a list of two");
    const std::vector<double> ends = levels(range, 2, 2);
    if (ends[0] >= ends[1]) range.fail("The first must be less than the second.");
    read_.low = ends[0];
    read_.high = ends[1];
  }

  void read_centre(const char* key) {
    if (std::optional<Value> given = table_.find(key)) read_.centre = levels(*given, 1, 1).front();
    if (read_.centre >= read_.low && read_.centre <= read_.high) return;
    table_.fail(fmt::format(R"(the {0}, {1:g}, is outside the range. Widen that, or give another "{0}".)",
                            key, read_.centre));
  }

  std::vector<double> levels(Value& value, int fewest, int most) const {
    if (&quantity_ == &quantities::pressure) {
      std::vector<Unit> units;
      value.pressures(ambient_, most, units);
      for (const Unit& unit : units) {
        if (is_of_gate_ && (unit.name == "bar" || unit.name == "psi"))
          value.fail(fmt::format("Say which this is: {0}g for gauge, {0}a for absolute.", unit.name));
      }
    }
    return value.numbers(quantity_, fewest, most);
  }

  Table& table_;
  const Quantity& quantity_;
  double ambient_;
  bool is_of_gate_;
  Distribution read_;
};

class ScatterReader {
 public:
  ScatterReader(toml::table& document, Case& result) : document_(document), result_(result) {}

  void read(Table& table) {
    const Value key = table.need("key", R"(what varies, as --set names it, such as "resin.viscosity")");
    if (key.text().contains('='))
      key.fail("A key has no \"=\". Pick an entry with one in its name by position, as in gate[0].");
    const Trail trail = follow_key(document_, key.text(), key.place());
    if (table.find("correlation_length")) {
      result_.variation.fields.push_back(read_field(table, key, trail));
    } else {
      table.forbid("correlation", R"(It is for a field, which has a "correlation_length".)");
      result_.variation.keys.push_back(read_key(table, key, trail));
    }
  }

 private:
  [[nodiscard]] bool is_in(const Trail& trail, const char* section) const {
    return trail.size() > 2 && trail[1] != nullptr && trail.front() == document_.get(section);
  }

  ScatteredField read_field(Table& table, const Value& key, const Trail& trail) {
    const bool is_of_ply = trail.size() == 5 && trail[4] != nullptr;
    if (!is_in(trail, "preform") || !key.text().ends_with(".permeability") ||
        !(trail.size() == 3 || is_of_ply)) {
      key.fail(
          R"(A field is of a preform's or a ply's whole permeability, such as "preform.skin.permeability".)");
    }
    ScatteredField field;
    field.name = names_.read(table, key.text() + " field");
    const std::vector<CasePly>& plies = result_.preforms[position_at(trail, 1)].plies;
    for (int p = 0; p < count(plies); ++p) {
      if (is_of_ply ? p == position_at(trail, 3) : !plies[p].is_core)
        field.fabrics.push_back(plies[p].fabric.name);
    }
    if (field.fabrics.empty()) key.fail("That is a core, whose permeability follows from its holes.");
    if (const std::optional<Value> shape = table.find("distribution"); shape && !shape->is_text("lognormal"))
      shape->fail(R"(A field is always "lognormal".)");
    allow_only(table, {"cv", "sigma"}, "A field");
    table.forbid("chance", "It is for a runner.");
    field.sigma = read_sigma(table);
    Value length = table.need("correlation_length", "");
    const std::vector<double> lengths = length.numbers(quantities::length, 1, 3);
    if (lengths.size() == 2) length.fail("It should be one length, or three: along x, y and z.");
    field.lengths = {lengths.front(), lengths[lengths.size() / 2], lengths.back()};
    if (const std::optional<Value> form = table.find("correlation"))
      field.correlation = static_cast<ScatteredField::Correlation>(form->choice({"gaussian", "exponential"}));
    return field;
  }

  static std::vector<double> nominal_values(const Value& key, const toml::node& node,
                                            const Quantity& quantity) {
    if (node.is_number()) return {node.value_or(0.0)};
    if (&quantity == &quantities::temperature) return parse_measured(node.value_or(""), quantity).values;
    if (node.is_table() && node.as_table()->contains("value"))
      key.fail("That is a table in time. Add .value to scale all its values, or .value[0] for the first.");
    if (!node.is_array()) key.fail("The case gives no number for that.");
    std::vector<double> values;
    for (const toml::node& item : *node.as_array()) values.push_back(item.value_or(0.0));
    if (!has_natural_zero(quantity) || values.empty() || values.front() <= 0)
      key.fail("That is a list that cannot be scaled as a whole. Pick one entry, as with [0] for the first.");
    return values;
  }

  ScatteredKey read_key(Table& table, const Value& key, const Trail& trail) {
    ScatteredKey read;
    read.key = key.text();
    read.name = names_.read(table, read.key);
    std::string whole = read.key;
    std::size_t indices = 0;
    for (; whole.ends_with(']') && whole.rfind('[') != std::string::npos; ++indices)
      whole.erase(whole.rfind('['));
    if (trail.back() == nullptr || indices >= trail.size()) {
      key.fail(
          "The case has no such key. Check its spelling, and give it a nominal value there.\n  A ply's is "
          "named like \"preform.skin.plies[0].porosity\".");
    }
    const Quantity* quantity = quantity_of(whole);
    if (quantity == nullptr || trail.front() == document_.get("scatter"))
      key.fail("Only a measured quantity can scatter, and no name, choice or count.");
    for (const auto& [other, place] : taken_) {
      if (std::ranges::count(trail, other.back()) + std::ranges::count(other, trail.back()) > 0)
        key.fail(fmt::format("That already scatters, at {}. Remove one of the two.", place));
    }
    taken_.emplace_back(trail, key.place());
    if (indices > 0) read.whole_list = whole + "=" + to_toml(*trail[trail.size() - 1 - indices]);
    read.unit = quantity->units.front().name;
    read.nominal = nominal_values(key, *trail.back(), *quantity);
    if (!is_in(trail, "runner")) table.forbid("chance", "It is that of a runner's being there.");
    if (std::optional<Value> chance = table.find("chance")) {
      read.chance = chance->number(quantities::fraction);
      read.runner = position_at(trail, 1);
    }
    read.distribution = DistributionReader(table, *quantity, read.nominal.front(), result_.process.ambient,
                                           is_in(trail, "gate"))
                            .read();
    return read;
  }

  toml::table& document_;
  Case& result_;
  Names names_;
  std::vector<std::pair<Trail, std::string>> taken_;
};

}  // namespace

void read_variation(Table& root, toml::table& document, Case& result) {
  Variation& variation = result.variation;
  Table vary = root.section("vary", {"samples", "seed"});
  if (const std::optional<Value> samples = vary.find("samples"))
    variation.samples = static_cast<int>(samples->whole_number(1, Variation::most_samples));
  if (const std::optional<Value> seed = vary.find("seed"))
    variation.seed = static_cast<std::uint32_t>(seed->whole_number(0, Variation::largest_seed));

  std::vector<Table> tables = root.list(
      "scatter", joined({"name", "key", "chance", "correlation_length", "correlation"}, distribution_keys));
  if (count(tables) > most_scatters)
    tables[most_scatters].fail(fmt::format("a case has at most {} [[scatter]] tables.", most_scatters));
  ScatterReader reader(document, result);
  for (Table& table : tables) reader.read(table);
}

}  // namespace wetout
