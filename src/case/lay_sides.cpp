#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "src/case/laying.hpp"

namespace wetout {
namespace {

void check_one_side(const Layup& layup) {
  const CasePreform* top = last_with(layup, &CasePreform::toward);
  for (const CasePreform* below : layup) {
    if (top == nullptr || below == top) return;
    const bool has_side = below->toward || std::ranges::any_of(below->plies, [](const CasePly& ply) {
                            return Section{{ply.fabric}}.is_handed();
                          });
    if (!has_side || below->toward.value_or(Facing{}) == top->toward) continue;
    throw InputError(
        top->toward_place,
        fmt::format(
            "these plies are added to those of {}, whose \"toward\" differs, and a stack has one side.\n  "
            "Remove this one. For plies under the others, list them first in one preform.",
            below->place));
  }
}

/// Makes copies of sections that differ in how they lie.
class Variants {
 public:
  explicit Variants(Laying& laying) : laying_(laying) {}

  void relabel(Index element, Meeting meeting, bool may_lift) {
    int& label = laying_.labels[element];
    const auto [entry, is_new] = made_.try_emplace({label, meeting});
    if (is_new) {
      Section section = laying_.sections[label];
      section.meeting = meeting;
      section.lifted = section.lifted && may_lift;
      entry->second = laying_.add_section(section, laying_.sources[label]);
    }
    label = entry->second;
  }

 private:
  Laying& laying_;
  std::map<std::pair<int, Meeting>, int> made_;
};

void mark_clashes(Laying& laying, Variants& variants) {
  std::vector<Index> shells = laying.carrying();
  std::erase_if(shells, [&](Index e) { return laying.mesh.elements.dimension(e) != 2; });
  std::vector<std::uint8_t> resolved(laying.labels.size());
  for (const Index e : shells) resolved[e] = laying.sections[laying.labels[e]].resolved ? 1 : 0;
  const auto is_unmarked = [&](Index e) {
    return laying.sections[laying.labels[e]].meeting == Meeting::alike;
  };
  for (const Clash& clash : find_clashes(laying.mesh, shells, resolved)) {
    for (const Index e : clash.hosts) {
      if (is_unmarked(e) && resolved[e] != 0) variants.relabel(e, Meeting::host, true);
    }
    for (const Index e : clash.guests) {
      if (is_unmarked(e)) variants.relabel(e, clash.is_stem ? Meeting::behind : Meeting::mirrored, false);
    }
  }
}

/// Shells with the same `toward` are wound together, so a steep patch takes its side from those round it.
void wind_shells(Laying& laying, const std::vector<Layup>& layups, Variants& variants) {
  const auto side_of = [&](int section) {
    const CasePreform* preform = last_with(layups[section], &CasePreform::toward);
    return preform == nullptr ? Facing{} : preform->toward.value_or(Facing{});
  };
  std::vector<Facing> sides;
  std::vector<Facing> that_matter;
  for (int s = 0; s < count(layups); ++s) {
    check_one_side(layups[s]);
    sides.push_back(side_of(s));
    const bool matters = laying.sections[s].resolved || laying.sections[s].is_handed();
    if (matters && !std::ranges::contains(that_matter, sides[s])) that_matter.push_back(sides[s]);
  }
  std::vector<Index> sideless;
  for (const Facing& side : that_matter) {
    std::vector<Index> shells = laying.carrying();
    std::erase_if(shells, [&](Index e) {
      return laying.mesh.elements.dimension(e) != 2 || sides[laying.labels[e]] != side;
    });
    std::ranges::copy(wind_toward(laying.mesh, shells, side), std::back_inserter(sideless));
  }

  // With no side to lie on, a stack is taken to have the mesh for its middle, as an averaged one does.
  for (const Index e : sideless) {
    const int label = laying.labels[e];
    if (laying.sections[label].is_handed()) {
      const CasePreform* preform = last_with(layups[label], &CasePreform::toward);
      throw InputError(
          preform == nullptr ? layups[label].back()->place : preform->toward_place,
          fmt::format(
              "a ply's angle is seen from the side that it lies on, and \"toward\"{} picks neither side of "
              "the piece with {}.\n"
              "  Give that piece a preform whose \"toward\" points off it, or is \"inside\" or \"outside\".",
              preform == nullptr ? ", by default [0, 0, 1]," : "", describe_element(laying.mesh, e)));
    }
    if (laying.sections[label].lifted) variants.relabel(e, Meeting::alike, false);
  }
}

}  // namespace

void lay_sides(Laying& laying, const std::vector<Layup>& layups) {
  Variants variants(laying);
  wind_shells(laying, layups, variants);
  if (std::ranges::any_of(laying.sections, &Section::resolved)) mark_clashes(laying, variants);
}

}  // namespace wetout
