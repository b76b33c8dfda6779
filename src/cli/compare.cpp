#include "src/cli/compare.hpp"

#include <fmt/format.h>

#include "postprocess/result_folder.hpp"
#include "src/bench/compare/comparison.hpp"
#include "src/bench/compare/documents.hpp"

namespace wetout {

void compare(const Communicator& comm, const CompareArguments& arguments) {
  constexpr const char* page_name = "machines.html";
  perf::Comparison comparison;
  comm.fail_together([&] {
    if (comm.is_root())
      comparison = perf::compare_files(arguments.files, arguments.what_ifs, arguments.check_model);
  });
  ResultFolder folder(comm, arguments.output, {page_name});
  if (!comm.is_root()) return;
  folder.write_text(page_name, perf::page_text(comparison));
  folder.publish();

  const std::string page = (arguments.output / page_name).string();
  if (arguments.json) {
    fmt::print("{}", perf::json_document(comparison, page));
  } else {
    fmt::print("{}", perf::terminal_text(comparison));
  }
  fmt::print(arguments.json ? stderr : stdout, "Page: {}\n", page);
}

}  // namespace wetout
