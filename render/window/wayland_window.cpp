// On Wayland a window is not told where it is, or that it is hidden, and learns its scale only once it is on a screen.
// All three come from the compositor's answers to the frames that it is sent.

#include "window/wayland_window.hpp"

#include "window/monitors.hpp"
#include "window/wayland_frames.hpp"
#include "window/window.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cmath>

namespace substep::render {
namespace {

// A frame that has had no callback for this long is taken to be hidden. It is longer than a busy compositor's stalls,
// and shorter than the one callback a second that some give to a hidden window.
constexpr Seconds hidden_after{0.5};

// The share of a screen's width or height that a window takes when the default size does not fit. The rest is for
// its title bar and the desktop's panels.
constexpr float largest_share_of_screen = 0.85F;

// GLFW 3.3 is built for X11 or for Wayland, and only the second has these functions. One program runs with either.
template <typename Result, typename... Arguments>
Result* call_glfw_native(const char* name, Arguments... arguments) {
  const auto function = reinterpret_cast<Result* (*)(Arguments...)>(dlsym(RTLD_DEFAULT, name));
  return function != nullptr ? function(arguments...) : nullptr;
}

wl_display* glfw_wayland_display() {
  return call_glfw_native<wl_display>("glfwGetWaylandDisplay");
}

// GLFW 3.4 unloads libdecor, which draws its title bars, before it disconnects. An event that is still queued for the
// window is then freed by a description that lay in that library, which crashes.
void keep_libdecor_loaded() {
  static_cast<void>(dlopen("libdecor-0.so.0", RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE));
}

// The size in the compositor's units that gives `pixels`, or else the default size, shrunk to fit the monitor.
Size logical_size(std::optional<Size> pixels, float scale, GLFWmonitor* monitor) {
  const auto times = [](Size size, float factor) {
    return Size{static_cast<int>(std::lround(static_cast<float>(size.width) * factor)),
                static_cast<int>(std::lround(static_cast<float>(size.height) * factor))};
  };
  if (pixels) return times(*pixels, 1.0F / scale);
  const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
  if (mode == nullptr) return default_size;
  const float room = std::min(static_cast<float>(mode->width) / static_cast<float>(default_size.width),
                              static_cast<float>(mode->height) / static_cast<float>(default_size.height)) /
                     scale;
  return room > 1.0F ? default_size : times(default_size, largest_share_of_screen * room);
}

// The compositor places a window by its first size, so that should be near the last.
Size first_logical_size(std::optional<Size> pixels) {
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  float scale = 1.0F;
  if (monitor != nullptr) glfwGetMonitorContentScale(monitor, &scale, nullptr);
  return logical_size(pixels, scale, monitor);
}

class WaylandWindow final : public Window {
 public:
  WaylandWindow(std::unique_ptr<Glfw> glfw, const std::string& title, std::optional<Size> pixels)
      : Window(std::move(glfw), title, first_logical_size(pixels), false),
        frames_(glfw_wayland_display(), call_glfw_native<wl_surface>("glfwGetWaylandWindow", window())),
        wanted_pixels_(pixels) {
    glfwSwapInterval(0);  // Or EGL waits for the callback itself, and for ever while the window is hidden.
    keep_libdecor_loaded();
    read_properties();
    try_to_appear();
  }

  [[nodiscard]] Size size() const override { return hidden_ ? Size{} : Window::size(); }
  [[nodiscard]] std::optional<Refresh> last_refresh() const override { return frames_.last_refresh(); }

  void set_swap_interval(int refreshes) override { vsync_ = refreshes > 0; }

  void swap() override {
    frames_.present([this] { Window::swap(); });
    if (vsync_) frames_.wait_for_callback(hidden_after);
  }

 private:
  // Without wp_presentation only the scale tells monitors apart, and before the first frame nothing does.
  [[nodiscard]] GLFWmonitor* monitor() const override {
    GLFWmonitor* same_scale = nullptr;
    for (GLFWmonitor* monitor : connected_monitors()) {
      if (call_glfw_native<wl_output>("glfwGetWaylandMonitor", monitor) == frames_.output()) return monitor;
      float scale = 1.0F;
      glfwGetMonitorContentScale(monitor, &scale, nullptr);
      if (same_scale == nullptr && scale == std::ceil(density())) same_scale = monitor;
    }
    return same_scale != nullptr ? same_scale : glfwGetPrimaryMonitor();
  }

  // GLFW's wait ends at any message, and every frame is answered by some. Those must not pass for the user's doing.
  void handle_events(Seconds timeout) override {
    const Instant deadline = host_now() + timeout;
    const bool was_hidden = hidden_;
    if (!appeared_) try_to_appear();
    do {
      Window::handle_events(deadline - host_now());
      frames_.receive();
      hidden_ = !appeared_ || frames_.unanswered_for() >= hidden_after;
    } while (!take_activity() && hidden_ == was_hidden && host_now() < deadline);
    if (std::exchange(output_, frames_.output()) != output_) read_properties();
  }

  // Shows a black frame, to learn the monitor and its scale. That fails while the screen is locked or asleep.
  void try_to_appear() {
    gl().BindFramebuffer(GL_FRAMEBUFFER, 0);
    gl().ClearColor(0.0F, 0.0F, 0.0F, 1.0F);
    gl().Clear(GL_COLOR_BUFFER_BIT);
    frames_.present([this] { Window::swap(); });
    if (!frames_.wait_for_callback(hidden_after)) return;
    frames_.wait_for_feedback(hidden_after);
    glfwPollEvents();
    read_properties();
    // A compositor that tiles has chosen a size of its own, which stays.
    Size now;
    glfwGetWindowSize(window(), &now.width, &now.height);
    const Size fitted = logical_size(wanted_pixels_, density(), monitor());
    if (now == first_size_ && now != fitted) glfwSetWindowSize(window(), fitted.width, fitted.height);
    read_properties();
    appeared_ = true;
    hidden_ = false;
  }

  WaylandFrames frames_;
  std::optional<Size> wanted_pixels_;
  Size first_size_ = first_logical_size(wanted_pixels_);
  const wl_output* output_ = nullptr;  ///< The one that the refresh rate was read for.
  bool vsync_ = false;
  bool appeared_ = false;
  bool hidden_ = true;
};

}  // namespace

bool glfw_runs_on_wayland() {
  return glfw_wayland_display() != nullptr;
}

std::unique_ptr<Surface> open_wayland_window(std::unique_ptr<Glfw> glfw, const std::string& title,
                                             std::optional<Size> size) {
  return std::make_unique<WaylandWindow>(std::move(glfw), title, size);
}

}  // namespace substep::render
