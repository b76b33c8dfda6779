#include "src/case/model_size.hpp"

#include <fmt/format.h>

#include <cmath>

#include "mesh/limits.hpp"
#include "src/case/laying.hpp"

namespace wetout {
namespace {

constexpr double most_elements_on_a_rank = 200e6;

void check_size(const Case& input, double elements, int ranks, std::string_view bound) {
  if (elements > most_elements_on_a_rank * ranks) {
    throw InputError(
        input.mesh.place,
        fmt::format("refined and with its plies, this mesh would have {}{:.3g} elements, and the limit "
                    "is 200 million on each rank.\n  Refine it less, or start at least {:.0f} ranks.",
                    bound, elements, std::ceil(elements / most_elements_on_a_rank)));
  }
  if (input.solver.uses_subdomains() && elements > limits::elements) {
    throw InputError(
        input.cutting.place,
        fmt::format("this mesh would have {}{:.3g} elements. For Schwarz it is refined on one rank, "
                    "where the limit is {:.0e}.\n  Refine it less, or use multigrid.",
                    bound, elements, double{limits::elements}));
  }
}

}  // namespace

void check_model_size(const Communicator& comm, const Case& input, const WholeMold& mold) {
  check_size(input, comm.value_of(0, mold.elements_to_come), comm.size(), "");
}

void check_shape_size(const Case& input, int ranks) {
  if (input.preforms.empty()) return;  // of the shape, only the runners' edges are kept
  check_size(input, input.mesh.known_elements * fewest_layers(input), ranks, "at least ");
}

}  // namespace wetout
