#pragma once

#include "view/video_encoder.hpp"
#include "view/viewer.hpp"

namespace substep::app {

inline constexpr Hertz usual_film_rate{60.0};

/// A video in the making. Stepping stops at the step of each of its frames until that has been taken, so its frames
/// are the same however slow the machine is.
class Film {
 public:
  /// `next` is the first state to take. An odd side loses a pixel.
  Film(const Gl& gl, std::string path, render::Size size, Hertz rate, SnapshotStamp next);

  /// As many as `speed` covers in a frame, to the nearest whole number above 0.
  [[nodiscard]] std::uint64_t steps_for(double speed, double time_step) const;
  /// In a new generation, it goes on from the start.
  [[nodiscard]] std::uint64_t next_stop(std::uint64_t generation) const {
    return generation == next_.generation ? next_.step : 0;
  }
  [[nodiscard]] bool wants(const SnapshotStamp& stamp, std::uint64_t generation) const {
    return stamp.generation == generation && stamp.step >= next_stop(generation);
  }
  /// Draws a frame and adds it. The next is `steps` later.
  void take(Viewer& viewer, const Shown& shown, const SnapshotStamp& stamp, std::uint64_t steps);
  /// Puts the last frame taken on a surface.
  void show(const render::Surface& surface) const { canvas_.copy_to(surface.framebuffer(), surface.size()); }
  /// Returns what to tell the user.
  [[nodiscard]] std::string finish();

  [[nodiscard]] std::uint64_t frames() const { return frames_; }
  [[nodiscard]] Seconds period() const { return rate_.period(); }
  [[nodiscard]] Seconds length() const { return static_cast<double>(frames_) * period(); }

 private:
  const Gl& gl_;
  Hertz rate_;
  render::RenderTarget canvas_;
  VideoEncoder encoder_;
  SnapshotStamp next_;
  std::uint64_t frames_ = 0;
};

}  // namespace substep::app
