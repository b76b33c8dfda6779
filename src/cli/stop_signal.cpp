#include "src/cli/stop_signal.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <ctime>
#include <string_view>

namespace wetout {
namespace {

std::atomic<std::time_t> asked_at = 0;
std::atomic<bool> speaks = false;

void on_signal(int signal) {
  const std::time_t now = std::time(nullptr);
  if (std::time_t first = 0; asked_at.compare_exchange_strong(first, now)) {
    constexpr std::string_view note = "\nStopping as soon as that loses nothing.\n";
    if (speaks) std::ignore = write(STDERR_FILENO, note.data(), note.size());
  } else if (signal == SIGINT && now > first + 1) {  // one key press can come twice, by way of a launcher
    std::signal(SIGINT, SIG_DFL);
    std::raise(SIGINT);
  }
}

}  // namespace

void catch_stop_signals(const Communicator& comm) {
  speaks = comm.is_root();
  struct sigaction action {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGTERM, SIGINT}) sigaction(signal, &action, nullptr);
  std::ignore = comm.any(true);
}

bool is_asked_to_stop() { return asked_at != 0; }

}  // namespace wetout
