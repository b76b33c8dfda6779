#pragma once
#include <CLI/CLI.hpp>

#include "src/cli/plan_request.hpp"

namespace wetout {

template <class Enum, std::size_t Size, class Target>
void add_choice(CLI::App& command, const std::string& name, const std::array<const char*, Size>& choices,
                Target& target, const std::string& help) {
  const std::vector<std::string> names(choices.begin(), choices.end());
  const auto take = [&target, names](const std::string& chosen) {
    target = static_cast<Enum>(std::find(names.begin(), names.end(), chosen) - names.begin());
  };
  command.add_option_function<std::string>(name, take, help)->check(CLI::IsMember(names));
}

inline void add_device_options(CLI::App& command, PlanRequest& request) {
  add_choice<Device>(command, "--device", device_names, request.device, "Where to compute; default: auto");
  command
      .add_option("--threads", request.threads, "CPU threads for each rank; default: the cores, shared out")
      ->check(CLI::Range(1, most_threads));
}

inline void add_plan_options(CLI::App& command, PlanRequest& request) {
  add_device_options(command, request);
  command.add_option("--plan", request.ranks, "What each rank does, such as \"gpu:0@0.9,2*cpu:7@0.05\"")
      ->type_name("RANKS")
      ->excludes("--device");
  add_choice<HaloRoute>(command, "--halo", halo_route_names, request.halo,
                        "How halos travel; default: blocking on one host, else mapped");
  command.add_flag("--calibrate", request.calibrate, "Measures the hosts' speeds even if they look alike");
}

}  // namespace wetout
