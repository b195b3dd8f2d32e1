#pragma once

#include "surface.hpp"

#include <utility>
#include <vector>

namespace substep::app {

/// Polls the window's events, holds the keys until a frame takes them, and knows when nobody is using a paused run.
class Input {
 public:
  /// The longest sleep. An idle run still wakes this often, to notice a signal or an edited scene.
  static constexpr Seconds longest_sleep{0.25};

  explicit Input(render::Surface& surface) : surface_(surface) {}

  void poll();
  /// As poll(), but first sleeps until there is an event.
  void sleep_until_event();
  [[nodiscard]] bool has_keys() const { return !keys_.empty(); }
  [[nodiscard]] std::vector<render::Key> take_keys() { return std::exchange(keys_, {}); }

  /// The user has done something, or the picture is moving.
  void note_activity(Instant moment) { last_activity_ = moment; }
  /// Steps or a load are under way, and their result will need a few frames.
  void note_background_work();
  [[nodiscard]] bool idle() const;

 private:
  render::Surface& surface_;
  std::vector<render::Key> keys_;
  Instant last_activity_;
};

}  // namespace substep::app
