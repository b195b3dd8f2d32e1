#pragma once

#include "pacing/adaptive_loop.hpp"
#include "pacing/dispatcher.hpp"
#include "pacing/step_quota.hpp"

#include <substep/pacer.hpp>

#include <exception>
#include <vector>

namespace substep {

/// What the frame thread may know of the scheduler.
struct SchedulerView {
  PacerStatus status;           ///< Less the fields that only the Pacer knows.
  double enqueued_steps = 0.0;  ///< With the share of the step under way.
  Milliseconds snapshot_cost{};
  Instant last_end;                  ///< Of the newest finished batch.
  std::uint64_t settled_frames = 0;  ///< Frames below this have no batch left, in flight or to come.
};

/// Turns grants into batches. A state machine with no thread of its own: it acts only inside pump().
class Scheduler {
 public:
  Scheduler(const PacerBackend& backend, Workload& workload, SnapshotSink* sink);

  void grant(const Grant& grant);
  /// Ends the current grant. A step that has begun to change the state is still run to its end.
  void revoke();
  void step_once() { quota_.allow_one(dispatcher_.cursor().step); }
  void post(Change change) { changes_.push_back(std::move(change)); }

  /// Collects finished batches into `spans`, and enqueues at most one.
  /// Returns when to be called again: `never` once there is nothing to do until the next grant.
  [[nodiscard]] Instant pump(std::vector<BatchSpan>& spans);

  // These two need the scheduler revoked and idle.
  void restart(Workload& workload, SnapshotSink* sink);
  void redirect(SnapshotSink* sink) { dispatcher_.redirect(sink); }

  [[nodiscard]] std::vector<std::exception_ptr> take_errors() { return dispatcher_.take_errors(); }
  [[nodiscard]] SchedulerView view() const;

 private:
  [[nodiscard]] bool advance();

  PacerBackend backend_;
  Dispatcher dispatcher_;
  StepQuota quota_;
  AdaptiveLoop loop_{Grant{}};
  std::vector<Change> changes_;
  bool revoked_ = true;
  bool ran_comparison_loop_ = false;  ///< A comparison loop has run under this grant.
  bool awaiting_drawing_ = false;     ///< This grant waits for a frame's drawing to be done.
  bool idle_ = true;
  bool granted_ = false;
  std::uint64_t total_steps_ = 0;
  Instant last_end_;
};

}  // namespace substep
