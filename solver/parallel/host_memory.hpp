#pragma once
#include <sys/mman.h>
#include <sys/resource.h>

#include <cstddef>
#include <cstdint>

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

}  // namespace wetout
