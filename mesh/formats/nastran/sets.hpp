#pragma once
#include <optional>

#include "mesh/formats/line_reader.hpp"
#include "mesh/formats/nastran/card.hpp"
#include "mesh/formats/nastran/comments.hpp"

namespace wetout::nastran {

struct Set {
  Place place;
  int number = 0;
  Members members = Members::unstated;
  IdList ids{};
};

/// Reads "SET n = ..." and its further lines. None if it lists other things, such as frequencies.
/// @param line  after the word SET
std::optional<Set> read_case_control_set(std::string_view line, LineReader& lines);

/// Reads SET1, SET3 or OptiStruct's SET. None if it is no plain list of grids, elements or properties.
std::optional<Set> read_bulk_set(std::string_view name, const Card& card, const LineReader& lines);

}  // namespace wetout::nastran
