#pragma once

#include "view/snapshot_history.hpp"
#include "view/video_encoder.hpp"
#include "view/viewer.hpp"

namespace substep::app {

inline constexpr Hertz default_video_rate{60.0};

/// A video in the making. Stepping stops at the first step at or after each of its frames until that has been taken,
/// so its frames are the same however slow the machine is.
class Video {
 public:
  struct Format {
    render::Size size;  ///< An odd side loses a pixel.
    Hertz rate;
  };
  /// `next` is the first state to take.
  Video(const Gl& gl, render::Method method, std::string path, const Format& format, const SnapshotStamp& next);

  /// The steps that `speed` covers in a frame.
  [[nodiscard]] double stride_for(double speed, double time_step) const;
  /// The same, to the nearest whole number above 0.
  [[nodiscard]] std::uint64_t steps_for(double speed, double time_step) const;
  /// In a new generation, it goes on from the start.
  [[nodiscard]] std::uint64_t next_stop(std::uint64_t generation) const;
  [[nodiscard]] bool wants(const SnapshotStamp& stamp, std::uint64_t generation) const {
    return stamp.generation == generation && stamp.step >= next_stop(generation);
  }
  /// Draws a frame from a state that it wants, and adds it. The next is `stride` steps later.
  void take(Viewer& viewer, const Shown& newest, double stride);
  /// Puts the last frame taken on a surface.
  void show(const render::Surface& surface) const { canvas_.copy_to(surface.framebuffer(), surface.size()); }
  /// Returns what to tell the user.
  [[nodiscard]] std::string finish();

  [[nodiscard]] std::uint64_t frames() const { return frames_; }
  /// The simulated time of the last.
  [[nodiscard]] double shown_time() const { return shown_time_; }
  [[nodiscard]] Seconds period() const { return rate_.period(); }
  [[nodiscard]] Seconds length() const { return static_cast<double>(frames_) * period(); }

 private:
  const Gl& gl_;
  Hertz rate_;
  render::RenderTarget canvas_;
  VideoEncoder encoder_;
  SnapshotHistory history_;  ///< Of its own stops alone. What other snapshots there are depends on the machine's speed.
  std::uint64_t generation_;
  double next_position_;  ///< In steps.
  double shown_time_ = 0.0;
  std::uint64_t frames_ = 0;
};

}  // namespace substep::app
