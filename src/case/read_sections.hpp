#pragma once
#include "src/case/case.hpp"
#include "src/case/table.hpp"

// The readers of a case file's lists, and of the keys that those share. All throw InputError.
namespace wetout {

/// What a library's entries may hold.
inline const std::vector<std::string> fabric_keys{"permeability",  "porosity",   "thickness",
                                                  "hole_diameter", "hole_pitch", "compaction"};
inline const std::vector<std::string> resin_keys{"viscosity",
                                                 "density",
                                                 "gel_time",
                                                 "reference_temperature",
                                                 "viscosity_activation_energy",
                                                 "gel_activation_energy"};

inline std::vector<std::string> joined(std::vector<std::string> first,
                                       const std::vector<std::string>& second) {
  first.append_range(second);
  return first;
}

/// Its place is empty if the table has none of its keys.
Selection read_selection(Table& table);
std::optional<Layer> read_layer(Table& table);

/// Reads up to that many numbers.
using NumbersReader = std::function<std::vector<double>(Value&, int most)>;
/// One value, or `{ time = [...], value = [...] }`.
Curve read_curve(Table& owner, const std::string& key, const NumbersReader& read_values);
Curve checked_curve(const Value& x_key, std::vector<double> xs, const Value& y_key, std::vector<double> ys);
/// `open` and `close`, once the case has its sensors and vents.
/// @param own_vent  the port that `wet = true` means, or `no_port`
Valve read_valve(Table& table, const Case& input, int own_vent);

void read_resin(Table& root, Table& mold, Process& process);
void read_preforms(Table& root, const std::filesystem::path& folder, Case& result);
void read_runners(Table& root, Case& result);
/// [mold], [resin], the gates and the vents.
void read_process(Table& root, Case& result);
/// [vary] and each [[scatter]], once the rest of the document is in SI units.
void read_variation(Table& root, toml::table& document, Case& result);

}  // namespace wetout
