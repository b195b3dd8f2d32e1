#include "platform/desktop.hpp"

#include "base/text.hpp"

namespace substep::app {

std::string shell_word(const std::string& path) {
  std::string word = path.starts_with('-') ? "./" + path : path;
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./";
  if (word.find_first_not_of(plain) == std::string::npos) return word;
  std::string quoted(1, '\'');
  for (const char c : printable(word)) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  return quoted + '\'';
}

}  // namespace substep::app
