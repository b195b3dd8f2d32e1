#include "window/keyboard.hpp"

#include "window/glfw.hpp"

#include <string_view>
#include <utility>

namespace substep::render {
namespace {

// In UTF-8, a character that starts with this byte or a later one is past U+033F, where Greek, Cyrillic, Hebrew, Arabic
// and the scripts of Asia lie. The Latin letters with accents come before.
constexpr unsigned char first_non_latin_byte = 0xCD;

bool is_ascii_digit(int code) {
  return code >= '0' && code <= '9';
}

std::optional<Key> key_under_layout(int code, int scancode) {
  if (code == GLFW_KEY_SPACE || code >= GLFW_KEY_ESCAPE) return Key{code};                  // The same in every layout.
  const char* label = code != GLFW_KEY_UNKNOWN ? glfwGetKeyName(code, scancode) : nullptr;  // Without Shift.
  const unsigned char first = label != nullptr ? static_cast<unsigned char>(label[0]) : 0;
  if (first >= 'a' && first <= 'z') return Key{first - 'a' + 'A'};
  // AZERTY and Czech keyboards have the digits in the usual row, but behind Shift.
  if (is_ascii_digit(code) && !is_ascii_digit(first)) return Key{code};
  // Keyboards for other scripts carry the US letters too.
  if (first >= first_non_latin_byte) return Key{code};
  if (first > ' ' && first <= '~') return Key{first};
  return std::nullopt;  // An accent, or a letter with one. The US key in its place is elsewhere on this keyboard.
}

}  // namespace

void Keyboard::on_key(int code, int scancode, int action, int modifiers) {
  shifted_press_.reset();
  const bool chord = (modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_ALT | GLFW_MOD_SUPER)) != 0;  // Such as Alt+Tab.
  if (action != GLFW_PRESS || chord) return;
  if ((modifiers & GLFW_MOD_SHIFT) != 0) shifted_press_ = keys_.size();
  if (const std::optional<Key> key = key_under_layout(code, scancode)) keys_.push_back(*key);
}

// Many layouts have these behind Shift, on a key whose label is something else: AZERTY's full stop, for one.
void Keyboard::on_character(char32_t character) {
  const std::optional<std::size_t> press = std::exchange(shifted_press_, std::nullopt);
  if (!press || std::u32string_view(U"0123456789./?").find(character) == std::u32string_view::npos) return;
  keys_.resize(*press);
  keys_.push_back(Key{character == '?' ? '/' : static_cast<int>(character)});
}

std::vector<Key> Keyboard::take() {
  if (shifted_press_) shifted_press_ = 0;  // An input method may send the character later.
  return std::exchange(keys_, {});
}

}  // namespace substep::render
