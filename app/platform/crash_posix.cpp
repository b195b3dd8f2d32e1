#include "platform/crash.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <span>
#include <string_view>

namespace substep::app {
namespace {

std::atomic_flag crash_reported;

using StackFrames = std::array<void*, 16>;  // The handler, the signal, the kernel and what it has called.

// PoCL loads each kernel as a library, with an entry point named after it. Other drivers leave no name on the stack.
std::string_view kernel_on_this_stack() {
  constexpr std::string_view prefix = "_pocl_kernel_";
  StackFrames frames{};
  const auto depth = static_cast<std::size_t>(backtrace(frames.data(), static_cast<int>(frames.size())));
  for (void* frame : std::span(frames).first(depth)) {
    Dl_info found{};
    if (dladdr(frame, &found) == 0 || found.dli_sname == nullptr) continue;
    const std::string_view symbol = found.dli_sname;
    if (symbol.starts_with(prefix)) return symbol.substr(0, symbol.rfind("_workgroup")).substr(prefix.size());
  }
  return {};
}

void write_now(std::initializer_list<std::string_view> parts) {
  for (const std::string_view part : parts) {
    if (write(STDERR_FILENO, part.data(), part.size()) < 0) return;
  }
}

extern "C" void on_crash(int signal) {
  // The kernel runs on every core, so several threads may come here. The first ends the process.
  while (crash_reported.test_and_set()) pause();
  alarm(5);  // Reading the stack takes a lock, which the crash may have left held.
  const CrashText& text = *crash_text.load();
  if (const std::string_view kernel = kernel_on_this_stack(); !kernel.empty()) {
    write_now({"substep: crashed in the kernel '", kernel, "'. ", text.advice, "\n"});
    _exit(1);
  }
  write_now({"substep: crashed while running ", text.kernels, ". ", text.advice, "\n"});
  // The fault may be Substep's own, so the system gets to keep its core dump.
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void catch_crashes() {
  static_cast<void>(kernel_on_this_stack());  // The first call loads a library, which is not safe in a handler.
  // A small overrun damages the heap, which the C library notices later, and answers with SIGABRT.
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGABRT}) std::signal(signal, on_crash);
}

}  // namespace substep::app
