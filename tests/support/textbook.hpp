#pragma once
#include <vector>

#include "solver/flow/model.hpp"

// Two other ways to the answer, with direct solves, for a model on one rank under vacuum. Of the product
// they use only its K and its pore volumes.
namespace wetout::test {

struct TextbookFill {
  double fill_time = 0;
  std::vector<double> arrival;  ///< when each node was half full
};

/// One pressure solve for each node that fills.
TextbookFill fill_node_by_node(const Model& model);

/// With `K z = V` and the full mold's pressure p, the fill time is the viscosity times the largest z / p.
double one_solve_fill_time(const Model& model);

/// Whether no conductance is negative.
bool is_monotone(const Model& model);

}  // namespace wetout::test
