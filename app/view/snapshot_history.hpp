#pragma once

#include "motion/interpolator.hpp"
#include "view/scene_picture.hpp"

#include <deque>

namespace substep::app {

/// The last few snapshots, so that a frame can show any moment among them.
class SnapshotHistory {
 public:
  SnapshotHistory(const Gl& gl, render::Method method) : gl_(gl), interpolator_(gl, method) {}

  /// Returns `newest` with the time and the obstacles of the moment `position`, in steps, or of the nearest moment that
  /// the snapshots cover. It makes no OpenGL call, so the particles are still the newest until blend().
  [[nodiscard]] Shown at(Shown newest, double position);
  /// Gives what at() last returned the particles of its own moment.
  void blend(Shown& shown);
  /// Frames show the newest snapshot for now.
  void clear();

 private:
  struct Entry {
    SnapshotStamp stamp;
    double time = 0.0;
    std::vector<sim::Obstacle> obstacles;
    std::optional<render::SnapshotCopy> copy;  ///< Empty until the next blend().
  };
  void drop_oldest();

  const Gl& gl_;
  render::Interpolator interpolator_;
  std::deque<Entry> entries_;
  std::vector<render::SnapshotCopy> spare_;
  std::size_t later_ = 0;  ///< The entry that the last moment leads up to...
  double share_ = 1.0;     ///< ...and how far it has come from the one before.
};

}  // namespace substep::app
