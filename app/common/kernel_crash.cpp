#include "common/kernel_crash.hpp"

#include "base/text.hpp"
#include "common/shell_word.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <list>
#include <mutex>
#include <span>

namespace substep::app {
namespace {

/// Written beforehand, since a signal handler cannot allocate.
struct CrashText {
  std::string kernels;  ///< "the kernel 'move'", or "one of the kernels 'a', 'b'".
  std::string advice;
};

// A signal handler can reach nothing but a global.
std::atomic<const CrashText*> crash_text{nullptr};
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

CrashText crash_text_for(const sim::Scene& scene, const sim::UserKernel& kernel) {
  std::vector<std::string> names = kernel.start;
  names.insert(names.end(), kernel.force.begin(), kernel.force.end());
  names.insert(names.end(), kernel.steps.begin(), kernel.steps.end());
  const std::string source = scene.files.empty() ? "--load CHECKPOINT" : shell_word(scene.files.front().string());
  const bool counted = scene.given_count().has_value();
  return {.kernels = fmt::format("{} '{}'", names.size() == 1 ? "the kernel" : "one of the kernels",
                                 printable(join(names, "', '"))),
          .advice = fmt::format("Most likely an index was outside its array. Oclgrind, a slow device that checks every "
                                "access, names the line; give it enough steps to reach the mistake:\n"
                                "  oclgrind --max-errors 1 substep simulate {}{} --steps 2000",
                                printable(source), counted ? "" : " --particles 256")};
}

}  // namespace

void explain_crashes_in(const sim::Scene& scene) {
  const bool built_in = scene.files.empty() && !scene.resumed;
  if (!scene.kernel || built_in) return;
  static std::mutex mutex;
  static std::list<CrashText> texts;  // The handler may be reading an earlier one.
  const std::lock_guard lock(mutex);
  if (texts.size() > 1) texts.pop_front();
  crash_text = &texts.emplace_back(crash_text_for(scene, *scene.kernel));
  if (texts.size() > 1) return;
  static_cast<void>(kernel_on_this_stack());  // The first call loads a library, which is not safe in a handler.
  // A small overrun damages the heap, which the C library notices later, and answers with SIGABRT.
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGABRT}) std::signal(signal, on_crash);
}

std::string advice_on_lost_device(std::string_view error) {
  const CrashText* text = crash_text;
  // NVIDIA's driver has a code of its own for an illegal address.
  const bool lost = error.find("was lost") != std::string_view::npos || error.find("-9999") != std::string_view::npos;
  return text != nullptr && lost ? fmt::format("\nThe device was running {}. {}", text->kernels, text->advice) : "";
}

}  // namespace substep::app
