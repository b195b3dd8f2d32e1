#include "base/text.hpp"
#include "platform/desktop.hpp"
#include "platform/spawn_windows.hpp"

#include <objbase.h>
#include <shellapi.h>

namespace substep::app {

// Double quotes are what cmd and PowerShell have in common.
std::string shell_word(const std::string& path) {
  const std::string word = printable(path.starts_with('-') ? ".\\" + path : path);
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./\\:";
  const std::string quoted = command_line_of({word});
  return word.find_first_not_of(plain) == std::string::npos || quoted != word ? quoted : '"' + word + '"';
}

std::unique_ptr<HelperProgram> open_with_usual_program(const std::filesystem::path& path) {
  // The shell may hand the file on through COM, and this thread ends before it would hear back.
  const HRESULT com = CoInitializeEx(nullptr, COINIT_APARTMENTTHREADED | COINIT_DISABLE_OLE1DDE);
  SHELLEXECUTEINFOW request{.cbSize = sizeof(SHELLEXECUTEINFOW),
                            .fMask = SEE_MASK_NOASYNC | SEE_MASK_FLAG_NO_UI,
                            .lpFile = path.c_str(),
                            .nShow = SW_SHOWNORMAL};
  const std::error_code error = ShellExecuteExW(&request) != FALSE ? std::error_code() : last_windows_error();
  if (SUCCEEDED(com)) CoUninitialize();
  if (error) throw std::system_error(error);
  return nullptr;
}

DesktopWords desktop_words() {
  return {.opener = "the browser",
          .opener_missing = "was not found",
          .getting_ffmpeg = "run `winget install ffmpeg`, or put ffmpeg.exe beside substep.exe"};
}

}  // namespace substep::app
