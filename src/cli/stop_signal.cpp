#include "src/cli/stop_signal.hpp"

#include <atomic>
#include <csignal>
#include <cstdio>
#include <thread>

#include "solver/parallel/stopwatch.hpp"

namespace wetout {
namespace {

std::atomic<bool> defers = false, acknowledges = false, is_asked = false;

void listen(sigset_t signals, bool ignores_interrupts) {
  Stopwatch since_asked;
  for (int signal = 0; sigwait(&signals, &signal) == 0;) {
    if (defers && !is_asked.exchange(true)) {
      since_asked = {};
      if (acknowledges) std::fputs("\nStopping as soon as that loses nothing.\n", stderr);
      continue;
    }
    // One key press can come twice, by way of a launcher.
    const bool insists = signal == SIGINT && since_asked.seconds() > 1;
    if (defers ? !insists : signal == SIGINT && ignores_interrupts) continue;
    std::signal(signal, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    std::raise(signal);
  }
}

}  // namespace

void listen_for_stop_signals() {
  struct sigaction inherited{};
  sigaction(SIGINT, nullptr, &inherited);
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGTERM, SIGINT}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread(listen, signals, inherited.sa_handler == SIG_IGN).detach();
}

void defer_stops() { defers = true; }
void acknowledge_stops() { acknowledges = true; }
bool is_asked_to_stop() { return is_asked; }

}  // namespace wetout
