#pragma once
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>

namespace wetout {

inline constexpr std::size_t huge_page = std::size_t{2} << 20U;

/// For memory not yet touched. In 4 KB pages, a large mesh spends more time on page faults than on being
/// read.
inline void prefer_huge_pages(void* data, std::size_t bytes) {
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(data) % huge_page;
  if (bytes >= skipped + huge_page)
    madvise(static_cast<char*>(data) + skipped, bytes - skipped, MADV_HUGEPAGE);
}

/// The most that this process has had resident.
inline std::size_t peak_host_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return std::size_t{1024} * usage.ru_maxrss;
}

/// What the host has, or less if a container or a batch system limits this process's control group.
inline double host_memory() {
  double most = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * getpagesize();
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    // "0::/group" in version 2 of the control groups, and "4:memory:/group" in version 1.
    const bool is_unified = line.starts_with("0::/");
    if (!is_unified && line.find(":memory:/") == std::string::npos) continue;
    const std::string top = is_unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    for (std::filesystem::path group = top + line.substr(line.find('/')); group.has_relative_path();
         group = group.parent_path()) {
      std::ifstream limit(group / (is_unified ? "memory.max" : "memory.limit_in_bytes"));
      if (double allowed = 0; limit >> allowed) most = std::min(most, allowed);
    }
  }
  return most;
}

}  // namespace wetout
