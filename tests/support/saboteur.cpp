// A library for LD_PRELOAD, which makes a fault happen among a run's drafts at a chosen call.
//   SABOTAGE_KILL=N  kills the process at its Nth renaming
//   SABOTAGE_TERM=N  sends it SIGTERM there
//   SABOTAGE_FULL=N  fills the disk once MPI-IO has written N bytes; with SABOTAGE_RANK, only for that rank
//   SABOTAGE_TABLES=1  fills it for HDF5's own tables, which are written as a file closes
#include <dlfcn.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <string>

namespace {

constexpr const char* drafts = ".wetout-drafts";

long setting(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? -1 : std::strtol(value, nullptr, 10);
}

template <class Function>
Function* original(Function& /*like*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)

extern "C" int rename(const char* from, const char* to) noexcept {
  static long calls = 0;
  if (std::string_view(from).contains(drafts)) {
    if (++calls == setting("SABOTAGE_KILL")) kill(getpid(), SIGKILL);
    if (calls == setting("SABOTAGE_TERM")) {
      kill(getpid(), SIGTERM);
      usleep(100'000);  // until it is heard
    }
  }
  return original(rename, "rename")(from, to);
}

extern "C" ssize_t pwrite(int file, const void* data, size_t size, off_t offset) {
  static long written = 0;
  std::error_code ignored;
  const std::string path = std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(file), ignored);
  const long rank = setting("SABOTAGE_RANK");
  const bool is_meant = setting("SABOTAGE_FULL") >= 0 && path.contains(drafts) &&
                        (rank < 0 || rank == setting("PMI_RANK") || rank == setting("OMPI_COMM_WORLD_RANK"));
  if (is_meant) written += static_cast<long>(size);
  const bool is_table = std::string_view(static_cast<const char*>(data), size).starts_with("TREE");
  if (!(is_meant && written > setting("SABOTAGE_FULL")) && !(is_table && setting("SABOTAGE_TABLES") > 0))
    return original(pwrite, "pwrite")(file, data, size, offset);
  errno = ENOSPC;
  return -1;
}

#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
