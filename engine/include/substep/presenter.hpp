#pragma once

#include <substep/handoff.hpp>
#include <substep/pacer.hpp>

#include <functional>
#include <memory>

namespace substep {

/// What a Presenter needs of a window.
struct WindowCalls {
  std::function<void()> swap;                  ///< Such as glfwSwapBuffers.
  std::function<void(int)> set_swap_interval;  ///< Such as glfwSwapInterval. It is called when the interval changes.
  /// Optional: the latest refresh, by a protocol such as Wayland's wp_presentation. GLX's is asked by the Presenter.
  std::function<std::optional<Refresh>()> last_refresh;
};

/// Takes a Pacer's OpenGL frames to the screen. It times drawing on the GPU without waiting for it, and keeps every
/// wait for the display apart from drawing, so that the Pacer can lock to the display's true period and phase:
///
///     while (running) {
///       pacer.wait();                 // then poll input
///       presenter.begin_frame();
///       ...                           // draw; neither finish nor swap
///       presenter.present(report);
///     }
///
/// Use it on the thread whose OpenGL context is current, and destroy it before the Pacer and that context.
class Presenter {
 public:
  /// With no `window`, frames are drawn and never swapped.
  Presenter(GlLoader loader, Pacer& pacer, std::optional<WindowCalls> window);
  Presenter(const Presenter&) = delete;
  Presenter& operator=(const Presenter&) = delete;
  ~Presenter();

  /// In place of Pacer::begin_frame.
  void begin_frame();
  /// In place of Pacer::drawn, the swap and Pacer::end_frame. It fills in the report's times and flags itself.
  /// Afterwards the window's next image is not to be read before it has been drawn.
  void present(DrawReport report = {});
  /// In place of Pacer::rest.
  void rest();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace substep
