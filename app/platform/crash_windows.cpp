#include "base/windows.hpp"
#include "platform/crash.hpp"

#include <string_view>

namespace substep::app {
namespace {

std::atomic_flag crash_reported;

LONG WINAPI on_crash(EXCEPTION_POINTERS* /*exception*/) {
  // The kernel runs on every core, so several threads may come here. The first ends the process.
  if (crash_reported.test_and_set()) Sleep(INFINITE);
  const CrashText& text = *crash_text.load();
  for (const std::string_view part : std::initializer_list<std::string_view>{"substep: crashed while running ",
                                                                             text.kernels, ". ", text.advice, "\n"}) {
    DWORD written = 0;
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), part.data(), static_cast<DWORD>(part.size()), &written, nullptr);
  }
  return EXCEPTION_CONTINUE_SEARCH;  // The fault may be Substep's own, so the system gets to keep its report.
}

}  // namespace

void catch_crashes() {
  SetUnhandledExceptionFilter(on_crash);
}

}  // namespace substep::app
