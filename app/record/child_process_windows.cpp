#include "base/text.hpp"
#include "layer/injection_windows.hpp"
#include "layer/program_recording.hpp"
#include "platform/spawn_windows.hpp"
#include "record/child_process.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>

namespace substep::app {
namespace {

// Ctrl-C goes to every process of the console, so it is the program's to answer. When the console closes, Windows ends
// this process as the handler returns, or after 5 s, which is time to save the capture.
BOOL WINAPI leave_to_the_program(DWORD event) {
  if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
  return TRUE;
}

}  // namespace

struct ChildProcess::State {
  OwnedHandle process;
};

ChildProcess::ChildProcess() : state_(std::make_unique<State>()) {
  SetConsoleCtrlHandler(leave_to_the_program, TRUE);
}

ChildProcess::~ChildProcess() = default;

void ChildProcess::start(const std::vector<std::string>& words, const std::vector<std::string>& variables) {
  const std::filesystem::path library = layer::find_layer_library();
  // This process makes no OpenCL call, so they can be its own.
  for (const std::string& variable : variables) {
    const std::size_t equals = variable.find('=');
    SetEnvironmentVariableW(widened(variable.substr(0, equals)).c_str(), widened(variable.substr(equals + 1)).c_str());
  }
  STARTUPINFOW startup{.cb = sizeof(STARTUPINFOW),
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                       .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                       .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
  try {
    Spawned program = spawn(words, CREATE_SUSPENDED, startup);
    layer::load_at_start(program.process.get(), program.thread.get(), library.native());
    ResumeThread(program.thread.get());
    state_->process = std::move(program.process);
  } catch (const std::system_error& error) {
    const bool is_script = error.code().value() == ERROR_BAD_EXE_FORMAT;
    throw InputError(fmt::format("cannot start '{}': {}{}", printable(words.front()), error.code().message(),
                                 is_script ? "; if it is a script, put the program that runs it before it" : ""));
  }
}

std::optional<ProgramEnd> ChildProcess::wait(Milliseconds time) {
  if (WaitForSingleObject(state_->process.get(), static_cast<DWORD>(time.count())) == WAIT_TIMEOUT) return std::nullopt;
  DWORD status = 1;
  GetExitCodeProcess(state_->process.get(), &status);
  return ProgramEnd{.status = static_cast<int>(status)};
}

std::string_view ways_past_the_layer() {
  return "  - it is a 32-bit program, or is started by a launcher, a service or the Store, or as another user\n"
         "  - it refuses libraries that it does not know, or a script that starts it clears SUBSTEP_RECORD_CHANNEL";
}

// A crash is an exit status like any other here.
void end_as(ProgramEnd end) {
  std::exit(end.status);
}

}  // namespace substep::app
