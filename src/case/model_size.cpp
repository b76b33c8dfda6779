#include "src/case/model_size.hpp"

#include <fmt/format.h>

#include <cmath>

#include "mesh/limits.hpp"
#include "solver/parallel/host_memory.hpp"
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

void check_memory(const Communicator& comm, const Case& input, const Plan& plan, GlobalIndex nodes) {
  constexpr double least_bytes_on_cpu = 500, least_bytes_beside_gpu = 200;  // of the host's, for a node
  double bytes = 0;
  double shares = 0;
  for (const Plan::Rank& rank : plan.ranks) {
    shares += rank.share;
    if (rank.host == plan.ranks[comm.rank()].host)
      bytes += rank.share * (rank.has_gpu() ? least_bytes_beside_gpu : least_bytes_on_cpu);
  }
  bytes *= static_cast<double>(nodes) / shares;
  comm.fail_together([&] {
    if (bytes <= host_memory()) return;
    throw InputError(
        input.mesh.place,
        fmt::format(
            "there is not enough memory. About {:.1f} million nodes need over {:.3g} GB on a host that "
            "allows {:.3g} GB. Use a coarser mesh, or ranks on more hosts.",
            static_cast<double>(nodes) / 1e6, bytes / 1e9, host_memory() / 1e9));
  });
}

}  // namespace wetout
