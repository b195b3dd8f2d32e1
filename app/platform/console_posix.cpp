#include "platform/console.hpp"
#include "platform/stop_requests.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

namespace substep::app {
namespace {

// A closed terminal sends SIGHUP through each shell in turn, which is not insisting.
extern "C" void on_signal(int signal) {
  if (note_stop_request() && signal != SIGHUP) std::_Exit(128 + signal);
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

}  // namespace substep::app
