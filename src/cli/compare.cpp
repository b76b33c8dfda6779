#include "src/cli/compare.hpp"

#include <fmt/format.h>

#include "postprocess/result_folder.hpp"
#include "postprocess/result_name.hpp"
#include "src/bench/compare/comparison.hpp"
#include "src/bench/compare/documents.hpp"

namespace wetout {

void compare(const Communicator& comm, const CompareArguments& arguments) {
  perf::Comparison comparison;
  comm.fail_together([&] {
    if (comm.is_root())
      comparison = perf::compare_files(arguments.files, arguments.what_ifs, arguments.check_model);
  });
  ResultFolder folder(comm, arguments.output, {result_name::machines});
  if (!comm.is_root()) return;
  folder.write_text(result_name::machines, perf::page_text(comparison));
  folder.publish();

  const std::string page = (arguments.output / result_name::machines).string();
  if (arguments.json) {
    fmt::print("{}", perf::json_document(comparison, page));
  } else {
    fmt::print("{}", perf::terminal_text(comparison));
  }
  fmt::print(arguments.json ? stderr : stdout, "Page: {}\n", page);
}

}  // namespace wetout
