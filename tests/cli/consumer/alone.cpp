// A program that knows nothing of MPI. Usage: alone CASE.toml DEVICE [KEY=VALUE]...
#include <iostream>
#include <wetout/wetout.hpp>

int main(int argc, char** argv) try {
  wetout::FillRequest request;
  request.case_file = argv[1];
  request.device = argv[2];
  request.overrides.assign(argv + 3, argv + argc);
  const wetout::FillResult result = wetout::run_fill(request);
  for (const std::string& warning : result.warnings) std::cerr << warning << '\n';
  std::cout << result.status << ' ' << result.fill_time.value_or(-1) << ' ' << result.filled_fraction << ' '
            << result.output.string() << '\n'
            << result.summary_json;
} catch (const wetout::BadInput& error) {
  std::cerr << "refused: " << error.what() << '\n';
  return 2;
}
