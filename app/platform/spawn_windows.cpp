#include "platform/spawn_windows.hpp"

namespace substep::app {

// Backslashes stand for themselves, except before a quote, where each pair stands for one.
std::string command_line_of(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) {
    if (!line.empty()) line += ' ';
    if (!word.empty() && word.find_first_of(" \t\n\v\"") == std::string::npos) {
      line += word;
      continue;
    }
    line += '"';
    std::size_t backslashes = 0;
    for (const char c : word) {
      if (c == '"') line.append(backslashes + 1, '\\');
      backslashes = c == '\\' ? backslashes + 1 : 0;
      line += c;
    }
    line.append(backslashes, '\\').push_back('"');
  }
  return line;
}

Spawned spawn(const std::vector<std::string>& words, DWORD flags, STARTUPINFOW& startup) {
  std::wstring line = widened(command_line_of(words));
  PROCESS_INFORMATION started{};
  if (CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, flags, nullptr, nullptr, &startup, &started) ==
      FALSE)
    throw std::system_error(last_windows_error());
  return {.process = own(started.hProcess), .thread = own(started.hThread)};
}

}  // namespace substep::app
