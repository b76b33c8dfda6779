#include "src/cli/plan_request.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mesh/input_error.hpp"
#include "src/cli/user_text.hpp"

namespace wetout {

PlanRequest plan_request(const std::string& device, int threads, std::string ranks) {
  const auto* named = std::ranges::find(device_names, device);
  if (named == device_names.end()) {
    throw InputError(fmt::format("there is no device {}. There are: {}.", in_quotes(device),
                                 fmt::join(device_names, ", ")));
  }
  if (threads < 0 || threads > most_threads)
    throw InputError(fmt::format("threads is {}, and must be from 0 to {}.", threads, most_threads));
  return {.device = static_cast<Device>(named - device_names.begin()),
          .threads = threads,
          .ranks = std::move(ranks)};
}

int threads_asked_for(const PlanRequest& request, const HostShare& share, int usual) {
  if (request.threads > 0) return request.threads;
  return share.told_threads > 0 ? share.told_threads : usual;
}

}  // namespace wetout
