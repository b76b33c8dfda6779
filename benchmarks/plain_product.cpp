#include "measure.hpp"
#include "solver/flow/network.hpp"
#include "solver/linear/csr.hpp"
#include "src/case/build_model.hpp"

namespace wetout::measure {

Figures plain_product(const Communicator& comm, const std::filesystem::path& case_file) {
  const std::unique_ptr<Executor> exec = make_cpu_executor(1);
  const Case input = load_case(comm, case_file, {});
  const Model model = distribute_model(comm, input, lay_case_on_mesh(input, input.mesh.load()));
  const Csr k = to_csr(assemble_network(comm, *exec, model).conductance);
  const Index rows = count(k.starts) - 1;
  std::vector<double> x(rows, 1.5);
  std::vector<double> y(rows);
  const double seconds = best_time(*exec, 1 + 20'000'000 / rows, [&] {
    for (Index row = 0; row < rows; ++row) {
      double sum = 0;
      for (Index at = k.starts[row]; at < k.starts[row + 1]; ++at) sum += k.values[at] * x[k.columns[at]];
      y[row] = sum;
    }
    x[0] += y[rows / 2];  // so that no product can be left out
  });
  return {{"seconds", seconds}};
}

}  // namespace wetout::measure
