#pragma once

#include "surface.hpp"
#include "window/glfw.hpp"
#include "window/keyboard.hpp"

namespace substep::render {

/// A window, as far as GLFW alone can run it. That is enough everywhere but on Wayland.
class Window : public Surface {
 public:
  /// `size` is in screen coordinates, which `scale_to_monitor` multiplies by the monitor's density. The window has no
  /// size, density or refresh rate until the first `poll`.
  Window(std::unique_ptr<Glfw> glfw, const std::string& title, Size size, bool scale_to_monitor);

  [[nodiscard]] GLADloadfunc loader() const override { return glfwGetProcAddress; }
  [[nodiscard]] const Gl& gl() const override { return gl_; }
  [[nodiscard]] GLuint framebuffer() const override { return 0; }
  [[nodiscard]] Size size() const override { return size_; }
  [[nodiscard]] float density() const override { return density_; }
  [[nodiscard]] GLFWwindow* window() const override { return window_; }
  [[nodiscard]] std::optional<Hertz> refresh_rate() const override { return refresh_rate_; }
  [[nodiscard]] bool closing() const override { return glfwWindowShouldClose(window_) != GLFW_FALSE; }

  void set_swap_interval(int refreshes) override;
  void swap() override { glfwSwapBuffers(window_); }
  void toggle_full_screen() override;
  std::vector<Key> poll(Seconds timeout) override;
  std::optional<std::string> take_dropped() override { return std::exchange(dropped_, std::nullopt); }

 protected:
  /// The one that shows the window. May be null.
  [[nodiscard]] virtual GLFWmonitor* monitor() const;
  /// Sleeps up to `timeout` for an event, and handles all that are waiting.
  virtual void handle_events(Seconds timeout);
  /// Whether there has been input, or a change to the window, since the last call.
  [[nodiscard]] bool take_activity() { return std::exchange(activity_, false); }
  /// Asks the window system for the size, the density and the refresh rate, which is too slow for every frame.
  void read_properties();

 private:
  void set_callbacks();

  std::unique_ptr<Glfw> glfw_;
  GLFWwindow* window_ = nullptr;
  Gl gl_{};
  Size size_;
  float density_ = 1.0F;
  std::optional<Hertz> refresh_rate_;
  bool properties_stale_ = true;
  Instant properties_read_;
  bool activity_ = false;
  std::optional<int> swap_interval_;
  std::array<int, 4> windowed_{};  ///< The place and the size to go back to from full screen.
  Keyboard keyboard_;
  std::optional<std::string> dropped_;
};

}  // namespace substep::render
