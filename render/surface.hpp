#pragma once

#include "gl/gl.hpp"

#include <substep/display.hpp>
#include <substep/units.hpp>

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

struct GLFWwindow;

namespace substep::render {

/// In pixels.
struct Size {
  int width = 0;
  int height = 0;

  [[nodiscard]] bool empty() const { return width <= 0 || height <= 0; }
  [[nodiscard]] std::size_t pixels() const {
    return static_cast<std::size_t>(width) * static_cast<std::size_t>(height);
  }
  friend bool operator==(Size, Size) = default;
};

class RenderTarget;

/// Where a picture goes.
struct Destination {
  GLuint framebuffer = 0;
  Size size;
  /// The framebuffer's owner, of format GL_RGBA8. A window has none, and compute shaders cannot write to it.
  const RenderTarget* target = nullptr;
};

inline constexpr Size default_size{1280, 720};

/// The versions to ask for, in order. 4.3 adds compute shaders, 4.1 is macOS's last, and 3.3 is all that is needed.
inline constexpr std::array<std::pair<int, int>, 3> gl_versions{{{4, 3}, {4, 1}, {3, 3}}};

/// A key that prints has the ASCII code of its label in the user's layout, as a capital, and `?` counts as `/`. Where
/// the layout is not Latin, the label is the US one. The other keys have GLFW's codes.
enum class Key : int { escape = 256, tab = 258, page_up = 266, page_down = 267, f1 = 290, f11 = 300, f12 = 301 };

/// An OpenGL core context, current on the thread that made it, and somewhere to draw. The defaults are those of a
/// surface that nobody sees.
class Surface {
 public:
  Surface() = default;
  Surface(const Surface&) = delete;
  Surface& operator=(const Surface&) = delete;
  virtual ~Surface() = default;

  [[nodiscard]] virtual GLADloadfunc loader() const = 0;
  [[nodiscard]] virtual const Gl& gl() const = 0;
  [[nodiscard]] virtual GLuint framebuffer() const = 0;
  /// Empty while minimised, or on Wayland hidden in any way. It changes only in `poll`.
  [[nodiscard]] virtual Size size() const = 0;
  [[nodiscard]] virtual Destination destination() const { return {framebuffer(), size()}; }
  /// Pixels to one of a 96-dots-an-inch display.
  [[nodiscard]] virtual float density() const = 0;

  [[nodiscard]] virtual GLFWwindow* window() const { return nullptr; }
  /// Of the monitor that shows the window, to the nearest hertz.
  [[nodiscard]] virtual std::optional<Hertz> refresh_rate() const { return std::nullopt; }
  virtual void set_swap_interval(int /*refreshes*/) {}
  /// On Wayland, any interval above 0 makes this wait until the compositor has taken the frame.
  virtual void swap() {}
  /// When a frame last reached the screen, where only the window's own connection can tell: on Wayland.
  [[nodiscard]] virtual std::optional<Refresh> last_refresh() const { return std::nullopt; }
  virtual void toggle_full_screen() {}

  /// Handles waiting events, first sleeping up to `timeout` for one. Returns the keys pressed since the last call.
  virtual std::vector<Key> poll(Seconds /*timeout*/) { return {}; }
  /// The file that has been dropped on the window since the last call; of several, the first.
  virtual std::optional<std::string> take_dropped() { return std::nullopt; }
  [[nodiscard]] virtual bool closing() const { return false; }
};

// Both throw Error, saying what is missing.
/// `size` is in pixels, whatever the desktop's scale. With none, one that suits the screen.
[[nodiscard]] std::unique_ptr<Surface> open_window(const std::string& title, std::optional<Size> size);
[[nodiscard]] std::unique_ptr<Surface> open_offscreen(Size size);

}  // namespace substep::render
