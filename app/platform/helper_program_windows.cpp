#include "base/folders.hpp"
#include "platform/helper_program.hpp"
#include "platform/spawn_windows.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdlib>
#include <random>
#include <sstream>

namespace substep::app {
namespace {

namespace fs = std::filesystem;

constexpr DWORD pipe_bytes = 1U << 20U;  // The usual 4 kB would take thousands of turns for one frame of a video.

OwnedHandle open_for_helper(const fs::path& path, DWORD creation, DWORD flags) {
  SECURITY_ATTRIBUTES inherited{.nLength = sizeof(SECURITY_ATTRIBUTES), .bInheritHandle = TRUE};
  OwnedHandle file = own(CreateFileW(path.c_str(), GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                                     &inherited, creation, flags, nullptr));
  if (!file) throw std::system_error(last_windows_error());
  return file;
}

}  // namespace

struct HelperProgram::State {
  std::optional<bool> finish(DWORD milliseconds) {
    input.reset();
    if (WaitForSingleObject(process.get(), milliseconds) == WAIT_TIMEOUT) return std::nullopt;
    DWORD status = 1;
    GetExitCodeProcess(process.get(), &status);
    return status == 0;
  }

  OwnedHandle input;
  OwnedHandle output;
  OwnedHandle process;
};

HelperProgram::HelperProgram(const std::vector<std::string>& words, Kept kept) : state_(std::make_unique<State>()) {
  State& s = *state_;
  const OwnedHandle nowhere = open_for_helper("NUL", OPEN_EXISTING, 0);
  if (kept != Kept::nothing) {
    s.output = open_for_helper(fs::temp_directory_path() / fmt::format("substep-{:08x}.txt", std::random_device()()),
                               CREATE_NEW, FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
  }
  HANDLE reading_end = nullptr;
  HANDLE writing_end = nullptr;
  if (CreatePipe(&reading_end, &writing_end, nullptr, pipe_bytes) == FALSE)
    throw std::system_error(last_windows_error());
  const OwnedHandle reading = own(reading_end);
  s.input = own(writing_end);
  SetHandleInformation(reading_end, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);

  // Only these are inherited. With the C library's files too, the helper would hold a capture open for as long as it
  // ran.
  std::array<HANDLE, 3> inherited{reading_end, nowhere.get(), s.output.get()};
  SIZE_T list_bytes = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &list_bytes);
  std::vector<std::byte> list(list_bytes);
  const auto file_for = [&](Kept stream) { return kept == stream ? s.output.get() : nowhere.get(); };
  STARTUPINFOEXW startup{.StartupInfo = {.cb = sizeof(STARTUPINFOEXW),
                                         .dwFlags = STARTF_USESTDHANDLES,
                                         .hStdInput = reading_end,
                                         .hStdOutput = file_for(Kept::output),
                                         .hStdError = file_for(Kept::errors)},
                         .lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(list.data())};
  InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &list_bytes);
  const std::unique_ptr<_PROC_THREAD_ATTRIBUTE_LIST, decltype(&DeleteProcThreadAttributeList)> owned_list(
      startup.lpAttributeList, DeleteProcThreadAttributeList);
  UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, inherited.data(),
                            (s.output ? 3 : 2) * sizeof(HANDLE), nullptr, nullptr);
  // It gets a hidden console of its own, which Ctrl-C does not reach.
  s.process = spawn(words, CREATE_NO_WINDOW | EXTENDED_STARTUPINFO_PRESENT, startup.StartupInfo).process;
}

HelperProgram::~HelperProgram() = default;

bool HelperProgram::write(std::span<const std::byte> bytes) {
  DWORD written = 0;
  return state_->input &&
         WriteFile(state_->input.get(), bytes.data(), static_cast<DWORD>(bytes.size()), &written, nullptr) != FALSE &&
         written == bytes.size();
}

bool HelperProgram::wait() {
  return state_->finish(INFINITE).value_or(false);
}

std::optional<bool> HelperProgram::poll() {
  return state_->finish(0);
}

std::string HelperProgram::output(std::size_t most_bytes) const {
  std::string text(most_bytes, ' ');
  DWORD length = 0;
  OVERLAPPED from_start{};
  if (state_->output)
    ReadFile(state_->output.get(), text.data(), static_cast<DWORD>(text.size()), &length, &from_start);
  text.resize(length);
  return text;
}

std::optional<fs::path> find_program(const std::string& name) {
  const char* list = std::getenv("PATH");
  std::istringstream folders(own_program_path().parent_path().string() + ';' + (list != nullptr ? list : ""));
  for (std::string folder; std::getline(folders, folder, ';');) {
    std::erase(folder, '"');
    fs::path program = fs::path(folder) / (name + ".exe");
    if (std::error_code ignored; !folder.empty() && fs::is_regular_file(program, ignored)) return program;
  }
  return std::nullopt;
}

}  // namespace substep::app
