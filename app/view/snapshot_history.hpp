#pragma once

#include "motion/blender.hpp"
#include "view/scene_picture.hpp"

#include <deque>

namespace substep::app {

/// The last few snapshots, so that a frame can show any moment among them.
class SnapshotHistory {
 public:
  SnapshotHistory(const Gl& gl, render::Method method) : gl_(gl), blender_(gl, method) {}

  /// `newest`, taken back to `position` steps, or as near to that as the snapshots go. It makes no OpenGL call, and its
  /// particles are still the newest: blend() makes the rest.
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
  render::Blender blender_;
  std::deque<Entry> entries_;
  std::vector<render::SnapshotCopy> spare_;
  std::size_t later_ = 0;  ///< The entry that the last moment leads up to...
  double share_ = 1.0;     ///< ...and how far it has come from the one before.
};

}  // namespace substep::app
