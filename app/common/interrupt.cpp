#include "common/interrupt.hpp"

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <ctime>

namespace substep::app {
namespace {

// A signal handler can reach nothing but a global.
std::atomic<std::time_t> first_signal{0};

// Wrappers such as `timeout` deliver one signal twice, so only a later one counts as insisting.
extern "C" void on_signal(int signal) {
  const std::time_t now = std::time(nullptr);
  std::time_t first = 0;
  if (!first_signal.compare_exchange_strong(first, now) && now > first + 1) std::_Exit(128 + signal);
}

}  // namespace

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, on_signal);
}

void survive_failed_writes() {
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
}

bool interrupted() {
  return first_signal != 0;
}

}  // namespace substep::app
