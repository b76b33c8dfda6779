#pragma once
#include <filesystem>
#include <vector>

#include "solver/parallel/communicator.hpp"

namespace wetout {

struct ReportArguments {
  std::vector<std::filesystem::path> folders;
  std::filesystem::path output;    ///< empty for the default
  std::filesystem::path measured;  ///< empty for none
  bool json = false;
};

/// `wetout report`. Collective; an InputError is thrown on all ranks.
void report(const Communicator& comm, const ReportArguments& arguments);

}  // namespace wetout
