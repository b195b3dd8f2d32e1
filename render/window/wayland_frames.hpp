#pragma once

#include <substep/display.hpp>

#include <wayland-client.h>

#include <ctime>
#include <functional>
#include <memory>
#include <vector>

struct wp_presentation;
struct wp_presentation_feedback;

namespace substep::render {

/// The compositor's two answers to a surface's frames. The *callback* says that it has taken a frame and wants the
/// next, and does not come while the surface is hidden. The *feedback* (wp_presentation, which not every compositor
/// has) says when a frame reached which screen. They arrive on a queue of their own, so waiting for them handles no
/// input.
class WaylandFrames {
 public:
  WaylandFrames(wl_display* display, wl_surface* surface);
  WaylandFrames(const WaylandFrames&) = delete;
  WaylandFrames& operator=(const WaylandFrames&) = delete;
  ~WaylandFrames() = default;

  /// Asks for answers to the frame that `commit` sends.
  void present(const std::function<void()>& commit);
  /// Takes in the answers that have arrived. Never waits.
  void receive();
  /// Returns whether the callback came in time.
  bool wait_for_callback(Seconds timeout);
  void wait_for_feedback(Seconds timeout);

  /// How long a callback has been overdue. Zero when none is.
  [[nodiscard]] Seconds unanswered_for() const { return callback_ ? Seconds{host_now() - callback_asked_} : Seconds{}; }
  [[nodiscard]] std::optional<Refresh> last_refresh() const { return last_refresh_; }
  /// The screen that the last frame was timed by, or null. Only for comparing: it may since have been unplugged.
  [[nodiscard]] const wl_output* output() const { return output_; }

 private:
  template <typename Object>
  using Owned = std::unique_ptr<Object, void (*)(Object*)>;

  template <typename Object>
  [[nodiscard]] Owned<Object> on_own_queue(Object* object) const;
  void bind_presentation();
  void ask_for_callback();
  void ask_for_feedback();
  void forget(const wp_presentation_feedback* feedback);
  /// Takes in answers until `done`, the time is up or the connection fails. Reads the connection at least once.
  void receive_until(const std::function<bool()>& done, Seconds timeout);

  wl_display* display_;
  Owned<wl_event_queue> queue_;  ///< Outlives all that is on it.
  Owned<wl_surface> surface_;
  Owned<wp_presentation> presentation_{nullptr, nullptr};
  Owned<wl_callback> callback_{nullptr, nullptr};
  std::vector<Owned<wp_presentation_feedback>> feedbacks_;
  Instant callback_asked_;
  clockid_t clock_ = CLOCK_MONOTONIC;  ///< The one that feedback's times are on.
  std::optional<Refresh> last_refresh_;
  const wl_output* output_ = nullptr;
};

}  // namespace substep::render
