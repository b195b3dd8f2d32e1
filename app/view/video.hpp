#pragma once

#include "view/snapshot_history.hpp"
#include "view/video_encoder.hpp"
#include "view/viewer.hpp"

namespace substep::app {

inline constexpr Hertz default_video_rate{60.0};  // The highest that most players and video sites take.

/// A video that is being made. For each of its frames, stepping stops at the first step at or after that frame's
/// moment, and waits until the frame has been drawn. The frames are therefore the same however slow the machine is.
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
  /// The step that the next frame needs. After a reset or a change of scene, which starts a generation, that is 0.
  [[nodiscard]] std::uint64_t next_stop(std::uint64_t generation) const;
  [[nodiscard]] bool wants(const SnapshotStamp& stamp, std::uint64_t generation) const {
    return stamp.generation == generation && stamp.step >= next_stop(generation);
  }
  /// Draws a frame from a state that it wants, and adds it. The next is `stride` steps later.
  void add_frame(Viewer& viewer, const Shown& newest, double stride);
  /// Puts the last frame taken on a surface.
  void show(const render::Surface& surface) const { canvas_.copy_to(surface.destination()); }
  /// Returns what to tell the user.
  [[nodiscard]] std::string finish(RunResult result);

  [[nodiscard]] std::uint64_t frames() const { return frames_; }
  /// The simulated time of the last frame.
  [[nodiscard]] double shown_time() const { return shown_time_; }
  [[nodiscard]] Seconds period() const { return rate_.period(); }
  [[nodiscard]] Seconds length() const { return static_cast<double>(frames_) * period(); }

 private:
  const Gl& gl_;
  Hertz rate_;
  render::RenderTarget canvas_;
  VideoEncoder encoder_;
  /// Holds only the steps that the video stopped at, since which others get a snapshot depends on the machine's speed.
  SnapshotHistory history_;
  std::uint64_t generation_;
  double next_position_;  ///< In steps.
  double shown_time_ = 0.0;
  std::uint64_t frames_ = 0;
};

}  // namespace substep::app
