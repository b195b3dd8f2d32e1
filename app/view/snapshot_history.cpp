#include "view/snapshot_history.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>

namespace substep::app {
namespace {

// The two snapshots around the playhead, one before them to tell a jump from a fast move, and up to four that the
// simulation has made ahead of the playhead.
constexpr std::size_t most_entries = 7;

}  // namespace

void SnapshotHistory::drop_oldest() {
  if (entries_.front().copy) spare_.push_back(std::move(*entries_.front().copy));
  entries_.pop_front();
}

void SnapshotHistory::clear() {
  while (!entries_.empty()) drop_oldest();
}

Shown SnapshotHistory::at(Shown newest, double position) {
  const SnapshotStamp stamp = newest.stamp.value();
  if (!entries_.empty() && (entries_.back().stamp.generation != stamp.generation || !entries_.back().copy)) clear();
  if (entries_.empty() || entries_.back().stamp.step < stamp.step) {
    entries_.push_back({.stamp = stamp, .time = newest.time, .obstacles = newest.obstacles});
  }
  const auto step_of = [&](std::size_t index) { return static_cast<double>(entries_[index].stamp.step); };
  while (entries_.size() > most_entries || (entries_.size() > 3 && step_of(2) < position)) drop_oldest();

  newest.position = std::clamp(position, step_of(0), step_of(entries_.size() - 1));
  later_ = 0;
  while (step_of(later_) < newest.position) ++later_;
  const std::size_t earlier = later_ > 0 ? later_ - 1 : 0;
  share_ = later_ > 0 ? (newest.position - step_of(earlier)) / (step_of(later_) - step_of(earlier)) : 1.0;

  const Entry& from = entries_[earlier];
  const Entry& to = entries_[later_];
  newest.stamp = to.stamp;
  newest.time = std::lerp(from.time, to.time, share_);
  for (std::size_t index = 0; index < newest.obstacles.size(); ++index) {
    const sim::Obstacle& before = from.obstacles.at(index);
    const sim::Obstacle& after = to.obstacles.at(index);
    newest.obstacles[index].centre = glm::mix(before.centre, after.centre, share_);
    newest.obstacles[index].axes =
        glm::mat3_cast(glm::slerp(glm::quat_cast(before.axes), glm::quat_cast(after.axes), share_));
  }
  return newest;
}

void SnapshotHistory::blend(Shown& shown) {
  if (entries_.empty()) return;
  if (std::optional<render::SnapshotCopy>& copy = entries_.back().copy; !copy) {
    copy = spare_.empty() ? render::SnapshotCopy(gl_) : std::move(spare_.back());
    if (!spare_.empty()) spare_.pop_back();
    if (shown.layout.count > 0) copy->assign(shown.snapshot.buffer, shown.layout);
  }
  const auto buffer_of = [&](std::size_t index) { return entries_[index].copy.value().buffer(); };
  shown.snapshot.buffer = buffer_of(later_);
  // From the nearer snapshot, which is also the one that says whether a particle is hidden.
  shown.snapshot.extras_buffer = buffer_of(static_cast<float>(share_) < 0.5F ? later_ - 1 : later_);
  if (share_ >= 1.0 || shown.layout.count == 0) return;

  const auto steps_to = [&](std::size_t index) {
    return static_cast<float>(entries_[index].stamp.step - entries_[index - 1].stamp.step);
  };
  const bool first = later_ == 1;
  const render::Move move{.before = buffer_of(first ? 0 : later_ - 2),
                          .from = buffer_of(later_ - 1),
                          .to = buffer_of(later_),
                          .time_ratio = first ? 0.0F : steps_to(later_) / steps_to(later_ - 1)};
  shown.snapshot.buffer =
      interpolator_.blend(move, shown.snapshot.count, static_cast<float>(share_), scenery_of(shown));
}

}  // namespace substep::app
