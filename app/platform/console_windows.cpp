#include "base/text.hpp"
#include "base/windows.hpp"
#include "platform/console.hpp"
#include "platform/stop_requests.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>

// On a laptop with two GPUs, these ask NVIDIA's and AMD's drivers to draw with the discrete one.
// NOLINTBEGIN(readability-identifier-naming): the drivers name them.
extern "C" {
__declspec(dllexport) DWORD NvOptimusEnablement = 1;
__declspec(dllexport) DWORD AmdPowerXpressRequestHighPerformance = 1;
}
// NOLINTEND(readability-identifier-naming)

namespace substep::app {
namespace {

// A handler can reach nothing but a global.
UINT code_page_before = 0;
bool console_is_own = false;

bool is_console(DWORD stream) {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(stream), &mode) != FALSE;
}

// It runs on a thread of its own.
BOOL WINAPI on_console_event(DWORD event) {
  constexpr int interrupted_status = 130;  // As a shell reports Ctrl-C on other systems.
  const bool insisting = note_stop_request();
  // When the console closes or the user signs out, Windows ends the process as this returns, or after 5 s.
  if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
  if (insisting) std::_Exit(interrupted_status);
  return TRUE;
}

}  // namespace

void prepare_console() {
  std::array<DWORD, 2> attached{};
  // A script's hidden console is also the program's alone, but there the streams go elsewhere.
  console_is_own = GetConsoleProcessList(attached.data(), static_cast<DWORD>(attached.size())) == 1 &&
                   is_console(STD_OUTPUT_HANDLE) && is_console(STD_ERROR_HANDLE);
  std::setvbuf(stderr, nullptr, _IONBF, 0);  // Windows would hold messages back from a file or a pipe.
  code_page_before = GetConsoleOutputCP();
  if (SetConsoleOutputCP(CP_UTF8) != FALSE) std::atexit([] { SetConsoleOutputCP(code_page_before); });
}

void close_own_console() {
  if (!console_is_own) return;
  for (std::FILE* stream : {stdout, stderr}) static_cast<void>(std::freopen("NUL", "w", stream));
  FreeConsole();
}

// The manifest makes UTF-8 the encoding of the functions that end in A.
void report_failure(const char* message) {
  std::fputs(("substep: " + std::string(message) + '\n').c_str(), stderr);
  if (console_is_own) MessageBoxA(nullptr, capitalised(message).c_str(), "Substep cannot run", MB_OK | MB_ICONERROR);
}

bool errors_go_to_terminal() {
  HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
  DWORD mode = 0;
  return GetConsoleMode(errors, &mode) != FALSE &&
         SetConsoleMode(errors, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != FALSE;
}

void catch_interrupts() {
  SetConsoleCtrlHandler(on_console_event, TRUE);
}

// On Windows such a write only fails.
void survive_failed_writes() {}

}  // namespace substep::app
