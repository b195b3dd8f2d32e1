#pragma once

#include "pacing/grant.hpp"

#include <deque>

namespace substep {

/// The point among the steps that each frame shows, in steps. It moves evenly, however unevenly steps finish. Pure.
///
/// It stays behind the simulation by a lead, which a slow frame's steps can use up without being seen. In `fill`
/// pacing it follows the simulation's mean rate. In `realtime` it follows the wall clock, and the simulation follows
/// it.
class Playhead {
 public:
  struct Situation {
    double progress = 0.0;  ///< The steps enqueued so far, with the share of the one under way.
    double time_step = 0.0;
    Milliseconds period{};
  };

  /// Moves on to the frame that `grant` is for, and says in the grant which steps that frame needs.
  void advance(Grant& grant, const Situation& situation);
  /// Says what that frame showed, which is less than position() if the steps were not done in time.
  void showed(double position);

  /// Empty where a frame shows the newest snapshot as it is.
  [[nodiscard]] std::optional<double> position() const;

 private:
  [[nodiscard]] bool shows_whole_steps() const;
  [[nodiscard]] double wanted_stride(const Grant& grant, const Situation& situation);
  /// Returns the steps that a frame has lately had.
  [[nodiscard]] double measure_rate(const Situation& situation, double wanted);
  /// What to add to the next stride, so as to bring the lead back to what it should be.
  [[nodiscard]] double lead_correction(double lead, double stride) const;

  bool playing_ = false;
  bool waiting_ = true;  ///< For the simulation to get its lead.
  double position_ = 0.0;
  double stride_ = 0.0;  ///< Steps from one frame to the next.

  std::deque<double> frame_steps_;  ///< What the simulation did in recent frames, or could have.
  double recent_steps_ = 0.0;       ///< Their sum.
  double last_progress_ = 0.0;
  std::optional<std::uint64_t> last_needed_;
  double shortfall_ = 0.0;
  bool fell_short_ = false;
  Milliseconds period_{};
  Milliseconds frame_time_{};
};

}  // namespace substep
