#pragma once

#include "commands.hpp"
#include "run/paced_simulation.hpp"
#include "run/video_control.hpp"

namespace substep::app {

/// Says when a run ends: at `--seconds`, `--frames`, `--steps` or `--until`, or when the user quits.
class RunLimits {
 public:
  RunLimits(const RunCommand& command, const render::Surface& surface, const PacedSimulation& simulation,
            const VideoControl& video)
      : command_(command), surface_(surface), simulation_(simulation), video_(video) {}

  void start(Instant moment) { started_ = moment; }
  void count_frame() { ++frames_; }
  void quit() { quitting_ = true; }
  [[nodiscard]] bool quitting() const { return quitting_; }

  /// Whether the frame that shows `view` is the last.
  [[nodiscard]] bool reached(const std::optional<Handoff::View>& view) const;
  /// Whether to stop waiting for a frame's steps.
  [[nodiscard]] bool out_of_time() const;
  [[nodiscard]] bool shows_last_step(const std::optional<Handoff::View>& view) const;
  /// That of `--steps` or `--until`, as the Pacer counts.
  [[nodiscard]] std::optional<std::uint64_t> last_step() const;

 private:
  const RunCommand& command_;
  const render::Surface& surface_;
  const PacedSimulation& simulation_;
  const VideoControl& video_;
  Instant started_;
  std::uint64_t frames_ = 0;
  bool quitting_ = false;
};

}  // namespace substep::app
