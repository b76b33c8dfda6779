#include <fmt/format.h>

#include <numbers>

#include "src/case/read_sections.hpp"

namespace wetout {
namespace {

using Form = DirectionField::Form;

constexpr int most_cells = 100;
// Conductances are of single precision, and a fabric at an angle to the mesh mixes its permeabilities in
// each.
constexpr double largest_ratio_in_plane = 1e4;
constexpr double largest_ratio_in_solids = 1e6;
const std::vector<std::string> ply_keys = joined({"fabric", "angle", "cells"}, fabric_keys);

struct GivenDirection {
  DirectionField field;
  std::string place;
};

void limit_ratio(const Value& given, const char* names, std::span<const double> values, double largest) {
  const auto [low, high] = std::ranges::minmax(values);
  if (high <= 1.006 * largest * low) return;  // so that the rounded advice below passes
  given.fail(
      fmt::format("{} are {:.0f} times apart, and the most is {:.0f}. Check the exponents, or raise the "
                  "lowest to {:.3g}.",
                  names, high / low, largest, high / largest));
}

class PreformReader {
 public:
  PreformReader(std::filesystem::path folder, Case& result) : folder_(std::move(folder)), result_(result) {}

  void read(Table& table) {
    CasePreform preform;
    preform.place = table.place();
    preform.on = read_selection(table);
    if (preform.on.at) std::ignore = table.need("radius", "that of the patch round \"at\"");
    if (!preform.on.at) table.forbid("radius", "It is for a patch that is placed by \"at\".");
    if (preform.on.place.empty()) preform.on.place = table.place();
    read_stacking(table, preform);

    const GivenDirection direction = read_direction(table);
    std::vector<Table> plies = table.list("plies", joined(ply_keys, {"name", "direction"}));
    std::string title = label(table);
    if (title.empty()) title = fmt::format("{}", fmt::join(preform.on.groups, ", "));
    if (title.empty()) title = fmt::format("preform {}", result_.preforms.size() + 1);
    Names names;
    for (Table& ply : plies) {
      names.read(ply, "");
      std::ignore = ply.need("thickness", "such as \"0.6 mm\"");
      preform.plies.push_back(read_ply(ply, ply.find("direction") ? read_direction(ply) : direction));
      preform.plies.back().fabric.name = result_.add_fabric_name(
          fmt::format("{}, ply {}{}", title, preform.plies.size(), label(ply, " (", ")")));
    }
    if (plies.empty()) {
      preform.plies.push_back(read_ply(table, direction));
      preform.plies.back().fabric.name = result_.add_fabric_name(title);
      read_normal(table, preform);
    } else {
      for (const std::string& key : ply_keys)
        table.forbid(key, "This preform has plies, and each has its own.");
      table.forbid("normal", "Plies lie on shells, whose normal the mesh gives; \"toward\" picks the side.");
    }
    result_.preforms.push_back(std::move(preform));
  }

 private:
  /// What the user called a preform or ply, if anything.
  static std::string label(Table& table, const std::string& before = "", const std::string& after = "") {
    const std::optional<Value> name = table.find(table.find("name") ? "name" : "fabric");
    return name ? before + name->text() + after : "";
  }

  static void read_stacking(Table& table, CasePreform& preform) {
    if (const std::optional<Value> add = table.find("add")) preform.adds = add->flag();
    if (const std::optional<Value> resolve = table.find("resolve_thickness"))
      preform.resolve = resolve->flag();
    if (std::optional<Value> toward = table.find("toward")) {
      preform.toward = toward->is_name() ? Facing{{}, 2 * toward->choice({"inside", "outside"}) - 1}
                                         : Facing{toward->direction()};
      preform.toward_place = toward->place();
    }
    for (const std::string key : {"plies", "add", "resolve_thickness", "toward", "angle", "cells"}) {
      const std::optional<Value> value = table.find(key);
      if (!value || preform.not_for_solids || (key == "add" && !preform.adds)) continue;
      preform.not_for_solids.emplace(value->place(),
                                     fmt::format("this preform is on solids, and \"{}\" is for plies on "
                                                 "shells. Remove it, or put the preform on a group of faces.",
                                                 key));
    }
  }

  DirectionField list(ListedDirection source) {
    std::vector<ListedDirection>& known = result_.listed_directions;
    const auto same = [&](const ListedDirection& other) {
      return other.file == source.file && other.faces == source.faces;
    };
    const auto position = static_cast<int>(std::ranges::find_if(known, same) - known.begin());
    if (position == count(known)) known.push_back(std::move(source));
    return {.form = Form::listed, .list = position};
  }

  GivenDirection read_direction(Table& table) {
    std::optional<Value> value = table.find("direction");
    if (!value) return {};
    if (value->is_name())
      value->fail(
          R"(Give a vector such as [1, 0, 0], { around = [0, 0, 1], through = [0, 0, 0] } or { file = "drape.csv" }.)");
    if (!value->is_table()) return {{Form::fixed, value->direction()}, value->place()};

    Table form = table.section("direction", {"around", "through", "file"});
    if (form.one_of({"around", "file"}) == "file") {
      form.forbid("through", "It is for an axis.");
      return {list({form.need("file", "").path(folder_), "", value->place()}), value->place()};
    }
    const Vec3 axis = form.need("around", "the axis that the fibres run round; or a \"file\"").direction();
    return {{Form::around, axis, form.need("through", "a point of the axis").point()}, value->place()};
  }

  /// The holes stand on a square grid, and the core between them is closed.
  static void read_core(Table& table, CasePly& ply) {
    Value hole = table.need("hole_diameter", "that of the core's holes");
    const double diameter = hole.number(quantities::thickness);
    const double pitch =
        table.need("hole_pitch", "from one hole's centre to the next").number(quantities::thickness);
    if (diameter >= pitch) hole.fail("It must be less than the pitch.");
    for (const char* key : {"permeability", "porosity"})
      table.forbid(key, "A core's follows from its holes.");
    const Channel channel = Channel::round(diameter);
    ply.fabric.porosity = channel.area / (pitch * pitch);
    ply.fabric.permeability = {0, 0, ply.fabric.porosity * channel.permeability};
    ply.permeabilities = 3;
    ply.is_core = true;
  }

  static void read_porous(Table& table, CasePly& ply) {
    Value given = table.need("permeability",
                             ply.from_library
                                 ? "or else, at the top of the case, a \"library\" that gives its fabric one"
                                 : "one value in m^2, or a list of K1, K2 and K3");
    const std::vector<double> k = given.numbers(quantities::permeability, 1, 3);
    ply.permeabilities = count(k);
    ply.fabric.permeability = {k[0], k[std::min(1, count(k) - 1)], k.back()};
    limit_ratio(given, "K1 and K2", std::span(ply.fabric.permeability).first(2), largest_ratio_in_plane);
    if (table.find("normal")) limit_ratio(given, "K1, K2 and K3", k, largest_ratio_in_solids);
    ply.fabric.porosity =
        table.need("porosity", "the share of the volume that resin fills").number(quantities::porosity);
  }

  static Compaction read_compaction(Table& owner) {
    Table table = owner.section("compaction", {"stress", "fibre_fraction", "exponent", "relaxed"});
    Value stress =
        table.need("stress", "a list of those that the fabric was measured under; or one, with \"exponent\"");
    Value fraction = table.need("fibre_fraction", "one for each stress");
    Compaction compaction;
    if (std::optional<Value> exponent = table.find("exponent")) {
      compaction.exponent = exponent->number(quantities::exponent);
      compaction.stress = stress.number(quantities::stress);
      compaction.fraction = fraction.number(quantities::fibre_fraction);
      Value relaxed =
          table.need("relaxed", "the fibre fraction under no stress, which a power law does not give");
      compaction.relaxed = relaxed.number(quantities::fibre_fraction);
      if (compaction.stress == 0) stress.fail("A power law needs a point with some stress.");
      if (compaction.relaxed >= compaction.fraction)
        relaxed.fail("It must be less than the fibre fraction under stress.");
      return compaction;
    }
    table.forbid("relaxed", "It is for a power law.");
    const std::vector<double> fractions = fraction.numbers(quantities::fibre_fraction, 2, 1000);
    if (!std::ranges::is_sorted(fractions))
      fraction.fail("They must not fall as the stress rises. These are of fibre, not of pores.");
    compaction.table =
        checked_curve(stress, stress.numbers(quantities::stress, 2, 1000), fraction, fractions);
    return compaction;
  }

  void add_compaction(Table& table, CasePly& ply) {
    const std::optional<Value> value = table.find("compaction");
    if (!value) return;
    if (ply.is_core || ply.fabric.porosity == 1)
      value->fail("There are no fibres here to compact. Remove it.");
    const Compaction compaction = read_compaction(table);
    if (!result_.process.bag_pressure) {
      if (ply.from_library) return;  // a fabric's curve is there for the cases that have a bag
      value->fail("It acts under a bag, and the case has no mold.bag_pressure.");
    }
    ply.compaction_place = value->place();
    ply.fabric.compaction = count(result_.process.compactions);
    result_.process.compactions.push_back(compaction);
  }

  CasePly read_ply(Table& table, const GivenDirection& direction) {
    CasePly ply;
    Fabric& fabric = ply.fabric;
    ply.place = table.place();
    ply.from_library = table.find("fabric").has_value();
    table.find("hole_diameter") || table.find("hole_pitch") ? read_core(table, ply) : read_porous(table, ply);
    add_compaction(table, ply);
    if (std::optional<Value> thickness = table.find("thickness")) {
      fabric.thickness = thickness->number(quantities::thickness);
      ply.thickness_place = thickness->place();
    }
    if (const std::optional<Value> cells = table.find("cells")) {
      fabric.cells = static_cast<int>(cells->whole_number(1, most_cells));
      ply.has_cells = true;
    }
    std::optional<Value> angle = table.find("angle");
    const double radians = angle ? angle->number(quantities::angle) * std::numbers::pi / 180 : 0;
    if (fabric.permeability[0] == fabric.permeability[1]) return ply;
    if (!direction.field.is_given())
      std::ignore = table.need("direction", "K1 and K2 differ, so say which way K1 lies, such as [1, 0, 0]");
    fabric.direction = direction.field;
    fabric.cosine = std::cos(radians);
    fabric.sine = std::sin(radians);
    ply.direction_place = direction.place;
    return ply;
  }

  void read_normal(Table& table, CasePreform& preform) {
    std::optional<Value> normal = table.find("normal");
    if (!normal) return;
    preform.normal_place = normal->place();
    Fabric& fabric = preform.plies.front().fabric;
    if (normal->is_name()) {
      fabric.normal = list({{}, normal->text(), normal->place()});
    } else if (const Vec3 vector = normal->direction(); fabric.permeability[2] != fabric.permeability[1]) {
      fabric.normal = {Form::fixed, vector};
    }
  }

  std::filesystem::path folder_;
  Case& result_;
};

}  // namespace

void read_preforms(Table& root, const std::filesystem::path& folder, Case& result) {
  Names names;
  PreformReader reader(folder, result);
  for (Table& table : root.list("preform", joined({"name", "on", "box", "at", "radius", "direction", "normal",
                                                   "plies", "add", "toward", "resolve_thickness"},
                                                  ply_keys))) {
    names.read(table, "");
    reader.read(table);
  }
}

}  // namespace wetout
