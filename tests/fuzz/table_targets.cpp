#include <cmath>

#include "require.hpp"
#include "src/bench/model/read_bench.hpp"
#include "src/case/direction_file.hpp"
#include "src/cli/measured_file.hpp"
#include "src/vary/store.hpp"
#include "targets.hpp"

namespace wetout::fuzz {

void read_directions(const std::filesystem::path& path) {
  const std::vector<ElementDirection> rows = read_direction_file(path);
  for (std::size_t k = 0; k < rows.size(); ++k) {
    require(std::abs(norm(rows[k].direction) - 1) < 1e-9, "a direction is a unit vector");
    require(k == 0 || rows[k - 1].element < rows[k].element, "the elements ascend");
  }
}

void read_measured_times(const std::filesystem::path& path) {
  for (const Measurement& row : read_measured_file(path)) {
    require(!row.time || (*row.time >= 0 && *row.time <= 1e9), "a time is in range");
    require(!row.at || std::isfinite(norm(*row.at)), "a point is finite");
  }
}

void read_benchmark(const std::filesystem::path& path) {
  const perf::BenchFile file = perf::read_bench(path);
  require(!file.hosts.empty(), "there is a host");
  for (const perf::TimedFill& fill : file.fills)
    require(fill.seconds.median > 0 && fill.layout.ranks > 0, "a fill has a time and ranks");
}

void resume_study(const std::filesystem::path& path) {
  StudyHeader wanted{.seed = 1,
                     .samples = 10,
                     .case_text = "\n[mesh]\nrefine = 1\n",
                     .mesh_hash = 7,
                     .nodes = 100,
                     .inputs = 2};
  SampleStore store(path.parent_path());
  store.resume(wanted, {false, false});
  for (const auto& [number, sample] : store.samples()) {
    require(number > 0 && (!sample.has_answer() || sample.inputs.size() == 2), "a sample is of this study");
    for (const auto [first, nodes] : sample.dry_nodes)
      require(first >= 0 && std::int64_t{first} + nodes <= wanted.nodes, "dry nodes are on the mesh");
    const std::string line = sample_lines({&sample, 1});
    require(sample_lines(parse_sample_lines(line)) == line, "a sample is stored as it was read");
  }
  store.guard_unfinished(wanted);
}

}  // namespace wetout::fuzz
