#include "platform/console.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <initializer_list>

namespace substep::app {
namespace {

// A signal handler can reach nothing but a global.
std::atomic<std::time_t> first_signal{0};

// Wrappers such as `timeout` deliver one signal twice, so only a later one counts as insisting. A closed
// terminal sends SIGHUP through each shell in turn, and never means that.
extern "C" void on_signal(int signal) {
  const std::time_t now = std::time(nullptr);
  std::time_t first = 0;
  if (!first_signal.compare_exchange_strong(first, now) && now > first + 1 && signal != SIGHUP)
    std::_Exit(128 + signal);
}

}  // namespace

void prepare_console() {}

void close_own_console() {}

void report_failure(const char* message) {
  std::fprintf(stderr, "substep: %s\n", message);
}

bool errors_go_to_terminal() {
  return isatty(STDERR_FILENO) != 0;
}

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, on_signal);
  if (std::signal(SIGHUP, on_signal) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // As nohup has asked.
}

void survive_failed_writes() {
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
}

bool interrupted() {
  return first_signal != 0;
}

}  // namespace substep::app
