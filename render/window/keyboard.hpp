#pragma once

#include "surface.hpp"

namespace substep::render {

/// Turns GLFW's key events, which name places on a US keyboard, into the keys that the user sees under their layout.
class Keyboard {
 public:
  /// Takes the arguments of GLFW's key callback.
  void on_key(int code, int scancode, int action, int modifiers);
  /// Takes what GLFW's character callback gives, which comes straight after the press that typed it.
  void on_character(char32_t character);
  /// The keys pressed since the last call.
  [[nodiscard]] std::vector<Key> take();

 private:
  std::vector<Key> keys_;
  std::optional<std::size_t> shifted_press_;  ///< Where the last event's key goes in `keys_`, if Shift was held.
};

}  // namespace substep::render
