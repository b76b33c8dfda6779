#include <fmt/format.h>

#include <algorithm>

#include "src/case/read_sections.hpp"
#include "src/case/spelling.hpp"

namespace wetout {
namespace {

constexpr int most_points = 10'000;

template <class Named>
int position_of(const Value& value, const std::vector<Named>& list, const char* kind) {
  const auto found = std::ranges::find(list, value.text(), &Named::name);
  if (found != list.end()) return static_cast<int>(found - list.begin());
  std::vector<std::string> names;
  for (const Named& entry : list) names.push_back(entry.name);
  if (names.empty()) value.fail(fmt::format("The case has no [[{}]]. Add one with that name.", kind));
  value.fail(fmt::format("The case has no such {}. It has: {}.{}", kind, list_of(names),
                         did_you_mean(value.text(), names)));
}

Trigger read_trigger(Table& owner, const std::string& key, const Case& input, int own_vent) {
  const Value whole = owner.need(key, "");
  if (!whole.is_table())
    whole.fail(
        R"(Write, for example, { time = "10 min" }, { sensor = "mid", delay = "30 s" } or { wet = true }.)");
  Table table = owner.section(key, {"time", "sensor", "wet", "filled", "delay"});
  const std::string cause = table.one_of({"time", "sensor", "wet", "filled"}).value_or("time");
  Value value = table.need(cause, R"(or "sensor", "wet" or "filled")");
  if (cause == "time") {
    table.forbid("delay", "Add it to the time.");
    return {Trigger::Cause::time, value.number(quantities::time)};
  }
  std::optional<Value> delay = table.find("delay");
  const double after = delay ? delay->number(quantities::time) : 0;
  if (cause == "sensor") return {Trigger::Cause::sensor, after, position_of(value, input.sensors, "sensor")};
  if (cause == "wet" && !value.is_flag()) {
    return {Trigger::Cause::wet, after,
            count(input.process.gates) + position_of(value, input.process.vents, "vent")};
  }
  if (!value.flag()) value.fail(fmt::format("Remove \"{}\" instead.", key));
  if (cause == "filled") return {Trigger::Cause::filled, after};
  if (own_vent == no_port) value.fail("Only a vent gets wet. Give the name of the one that is meant.");
  return {Trigger::Cause::wet, after, own_vent};
}

}  // namespace

Curve read_curve(Table& owner, const std::string& key, const NumbersReader& read_values) {
  Value whole = owner.need(key, "");
  if (!whole.is_table()) return read_values(whole, 1).front();
  Table table = owner.section(key, {"time", "value"});
  Value times = table.need("time", "a list, such as [0, \"40 min\"]");
  Value values = table.need("value", "a list, with one for each time");
  return checked_curve(times, times.numbers(quantities::time, 1, most_points), values,
                       read_values(values, most_points));
}

Curve checked_curve(const Value& x_key, std::vector<double> xs, const Value& y_key, std::vector<double> ys) {
  if (!std::ranges::is_sorted(xs)) x_key.fail("They must not fall from one to the next.");
  if (xs.size() != ys.size())
    y_key.fail(fmt::format("It should have {} values, as the other list has.", xs.size()));
  return {std::move(xs), std::move(ys)};
}

Valve read_valve(Table& table, const Case& input, int own_vent) {
  Valve valve;
  if (table.find("open")) valve.open = read_trigger(table, "open", input, own_vent);
  const std::optional<Value> close = table.find("close");
  if (!close) return valve;
  valve.close = read_trigger(table, "close", input, own_vent);
  const bool are_alike = valve.open.cause == valve.close.cause && valve.open.which == valve.close.which;
  if (are_alike && valve.close.time <= valve.open.time) close->fail("That is no later than it opens.");
  return valve;
}

}  // namespace wetout
