#include "mesh/whole_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <system_error>

#include "mesh/input_error.hpp"

namespace wetout {
namespace {

/// A named pipe's writer may be started together with its reader.
constexpr int wait_for_writer_ms = 500;

struct Descriptor {
  int number;
  ~Descriptor() {
    if (number >= 0) close(number);
  }
};

[[noreturn]] void fail_with_errno(const std::filesystem::path& path) {
  const std::string reason = std::generic_category().message(errno);
  throw InputError(path.string(), fmt::format("the file cannot be read: {}.", reason));
}

}  // namespace

void check_file_size(const std::filesystem::path& path, double bytes, double largest, std::string_view kind) {
  if (bytes <= largest) return;
  const bool in_gb = largest >= 1e9;
  throw InputError(path.string(),
                   fmt::format("the file is over {:.0f} {}, which is the limit for {}. Check that it is the "
                               "right one.",
                               largest / (in_gb ? 1e9 : 1e6), in_gb ? "GB" : "MB", kind));
}

std::string read_whole_file(const std::filesystem::path& path, double largest, std::string_view kind,
                            const std::function<void(std::string_view)>& inspect) {
  // Opened in the usual way, a pipe that has no writer would block for ever.
  const Descriptor file{open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
  struct stat status{};
  if (file.number < 0 || fstat(file.number, &status) != 0) fail_with_errno(path);
  check_file_size(path, static_cast<double>(status.st_size), largest, kind);
  pollfd input{file.number, POLLIN, 0};
  poll(&input, 1, wait_for_writer_ms);
  fcntl(file.number, F_SETFL, 0);

  std::string bytes;
  if (S_ISREG(status.st_mode)) bytes.reserve(status.st_size + 1);
  std::array<char, 1U << 16U> block;
  while (const ssize_t got = read(file.number, block.data(), block.size())) {
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) fail_with_errno(path);
    if (inspect) inspect({block.data(), static_cast<std::size_t>(got)});
    bytes.append(block.data(), got);
    check_file_size(path, static_cast<double>(bytes.size()), largest, kind);
  }
  if (bytes.empty() && S_ISFIFO(status.st_mode))
    throw InputError(path.string(), "nothing was written to this pipe. Start its writer first.");
  return bytes;
}

}  // namespace wetout
