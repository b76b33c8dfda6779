#include <fmt/format.h>

#include "src/case/read_sections.hpp"

namespace wetout {
namespace {

/// Less than this is a pressure in bar or psi whose unit was forgotten.
constexpr double least_driving_pressure = 50;
/// Each costs a solve a step, and their mutual conductances a product.
constexpr int most_coupled_gates = 32;

class ProcessReader {
 public:
  ProcessReader(Table& root, Case& result) : root_(root), result_(result), process_(result.process) {}

  void read() && {
    Table mold = root_.section(
        "mold", {"air_pressure", "ambient", "bag_pressure", "gravity", "opening", "temperature"});
    read_surroundings(mold);
    read_resin(root_, mold, process_);
    const std::vector<std::string> keys{"name",   "on",    "box",      "at",   "radius",
                                        "points", "layer", "pressure", "open", "close"};
    std::vector<Table> gates = root_.list("gate", joined(keys, {"flow_rate", "level", "hose"}));
    std::vector<Table> vents = root_.list("vent", joined(keys, {"membrane"}));
    if (gates.empty()) root_.fail("the case has no gate. Add a [[gate]] with \"on\" and \"pressure\".");
    Names gate_names;
    for (Table& table : gates)
      read_gate(table, process_.gates.emplace_back(read_port(table, "gate", gate_names)));
    Names vent_names;
    for (Table& table : vents)
      read_vent(table, process_.vents.emplace_back(read_port(table, "vent", vent_names)));
    for (int g = 0; g < count(gates); ++g) process_.gates[g].valve = read_valve(gates[g], result_, no_port);
    for (int v = 0; v < count(vents); ++v)
      process_.vents[v].valve = read_valve(vents[v], result_, count(gates) + v);
    if (std::ranges::none_of(
            process_.gates, [](const Port& gate) { return gate.valve.open.cause == Trigger::Cause::time; })) {
      gates.front().fail("every gate waits for resin, so none would ever open. Remove \"open\" from one.");
    }
    read_air(mold);
    check_gates();
  }

 private:
  /// A gate's pressure, to blame later.
  struct Typed {
    int gate;
    Value value;
    std::string_view unclear_unit;
  };

  std::vector<double> read_pressures(Value& value, int most) {
    std::vector<Unit> units;
    std::vector<double> pressures = value.pressures(process_.ambient, most, units);
    unclear_unit_ = {};
    for (const Unit& unit : units) {
      uses_gauge_ = uses_gauge_ || unit.gauge;
      if (unit.name == "bar" || unit.name == "psi") unclear_unit_ = unit.name;
    }
    return pressures;
  }
  double read_pressure(Value& value) { return read_pressures(value, 1).front(); }

  void read_surroundings(Table& mold) {
    if (std::optional<Value> ambient = mold.find("ambient")) {
      process_.ambient = read_pressure(*ambient);
      if (uses_gauge_) ambient->fail("It is what gauge pressures start from, so give it as an absolute one.");
    }
    if (std::optional<Value> bag = mold.find("bag_pressure")) {
      process_.bag_pressure = read_pressure(*bag);
      typed_bag_.emplace(*bag);
    }
    if (std::optional<Value> opening = mold.find("opening")) process_.opening = opening->direction();
    if (std::optional<Value> gravity = mold.find("gravity")) {
      const std::vector<double> xyz = gravity->numbers(quantities::acceleration, 3, 3);
      process_.gravity = {xyz[0], xyz[1], xyz[2]};
    }
  }

  Port read_port(Table& table, const std::string& kind, Names& names) {
    const Selection on = read_selection(table);
    if (on.place.empty()) {
      table.fail(fmt::format(
          R"(say where this {} is: "on" a group, in a "box", "at" a point, or along "points".)", kind));
    }
    if (!on.points.empty()) table.forbid("radius", "A line is as wide as its edges.");
    result_.ports.push_back({on, read_layer(table).value_or(Layer::all), table.place()});
    return {names.read(table, on.groups.empty() ? kind : on.groups.front()), {}};
  }

  void read_gate(Table& table, Port& gate) {
    if (const std::optional<Value> rate = table.find("flow_rate")) {
      gate.flow_rate = read_curve(table, "flow_rate", [](Value& value, int most) {
        return value.numbers(quantities::flow_rate, 1, most);
      });
      if (gate.flow_rate->highest() == 0) rate->fail("It would never bring any resin.");
    }
    if (gate.flow_rate && !table.find("pressure")) {
      gate.pressure = process_.bag_pressure.value_or(quantities::pressure.most);
    } else {
      const Value typed =
          table.need("pressure", fmt::format("such as {}; or a \"flow_rate\"", quantities::pressure.example));
      gate.pressure =
          read_curve(table, "pressure", [&](Value& value, int most) { return read_pressures(value, most); });
      typed_.push_back({count(process_.gates) - 1, typed, unclear_unit_});
      result_.ports.back().place = typed.place();
    }
    if (process_.weight() == 0)
      table.forbid("level", "It acts through the resin's weight, and the case has no mold.gravity.");
    if (std::optional<Value> level = table.find("level")) {
      gate.level = level->number(quantities::coordinate);
      result_.ports.back().has_level = true;
    }
    if (table.find("hose")) {
      Table hose = table.section("hose", {"length", "diameter"});
      const double length = hose.need("length", "from the pot to the gate").number(quantities::length);
      const Channel channel =
          Channel::round(hose.need("diameter", "the hose's inner one").number(quantities::thickness));
      gate.hose = length / (channel.area * channel.permeability);
    }
    if (gate.is_coupled() && std::ranges::count_if(process_.gates, &Port::is_coupled) > most_coupled_gates) {
      table.fail(
          fmt::format("at most {} gates may have a flow rate or a hose. Put several places in one gate.",
                      most_coupled_gates));
    }
  }

  void read_vent(Table& table, Port& vent) {
    Value pressure = table.need("pressure", fmt::format("such as {}", quantities::pressure.example));
    vent.pressure = read_pressure(pressure);
    if (const std::optional<Value> membrane = table.find("membrane")) vent.membrane = membrane->flag();
  }

  void read_air(Table& mold) {
    double lowest = never;
    for (const Port& vent : process_.vents)
      lowest = vent.valve.starts_open() ? std::min(lowest, vent.pressure.at(0)) : lowest;
    if (lowest == never) {
      Value value = mold.need(
          "air_pressure",
          process_.vents.empty()
              ? "the case has no [[vent]], so add one, or give the air's pressure or \"vacuum\" here"
              : "no vent is open at the start, so give the air's pressure or \"vacuum\" here");
      lowest = read_pressure(value);
    } else if (std::optional<Value> value = mold.find("air_pressure");
               value && std::abs(read_pressure(*value) - lowest) > 1e-9 * lowest) {
      value->fail(fmt::format("The air has the lowest open vent's pressure, {:g} Pa. Remove it.", lowest));
    }
    process_.air_pressure = lowest;
    if (typed_bag_ && process_.bag_pressure <= lowest) {
      typed_bag_->fail(
          fmt::format("The air under the bag is at {:g} Pa, so nothing would hold the bag down.", lowest));
    }
  }

  void check_gates() const {
    double air = process_.air_pressure;
    for (const Port& vent : process_.vents) air = std::min(air, vent.pressure.at(0));
    for (const auto& [g, value, unclear_unit] : typed_) {
      const Port& gate = process_.gates[g];
      if (uses_gauge_ && !unclear_unit.empty()) {
        value.fail(
            fmt::format("The case also uses ambient or gauge pressures, so say which this is: {0}g for "
                        "gauge, {0}a for absolute.",
                        unclear_unit));
      }
      // Resin's weight alone can fill a mold.
      if (gate.pressure.highest() >= air + (process_.weight() > 0 ? 0 : least_driving_pressure)) continue;
      value.fail(fmt::format(
          "That is {:g} Pa and {} is at {:g} Pa, so gate \"{}\" would drive no resin in.\n  Pressures "
          "are absolute, and a plain number is in Pa; for a gauge's reading write \"2 barg\".",
          gate.pressure.highest(), process_.vents.empty() ? "the air" : "the vent", air, gate.name));
    }
  }

  Table& root_;
  Case& result_;
  std::optional<Value> typed_bag_;
  Process& process_;
  bool uses_gauge_ = false;
  std::string_view unclear_unit_;  ///< of the last value read, if it could be gauge or absolute
  std::vector<Typed> typed_;
};

}  // namespace

void read_process(Table& root, Case& result) { ProcessReader(root, result).read(); }

}  // namespace wetout
