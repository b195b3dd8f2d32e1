#pragma once

#include "base/statistics.hpp"
#include "pacing/backend.hpp"
#include "pacing/cost_model.hpp"
#include "telemetry/batch_timer.hpp"

#include <deque>
#include <exception>
#include <utility>
#include <vector>

namespace substep {

/// Sends one generation's batches, collects and times them, and predicts when the device will
/// be free. It decides nothing; the loops do.
class Dispatcher {
 public:
  Dispatcher(PacerBackend backend, Workload& workload, SnapshotSink* sink, std::uint64_t generation);

  void open(std::uint64_t frame);
  /// Adds work, which starts at cursor(), to the open batch.
  void add(const Work& work);
  /// Claims a slot for the next close() to take a snapshot into. False if none is free, or large enough.
  [[nodiscard]] bool reserve_snapshot();
  void close(bool reached_quota);
  /// Blocks until the device is idle.
  void finish() { backend_.queue->finish(); }

  /// Collects the batches that have finished, publishes their snapshots, and appends their spans to `spans`.
  void collect(std::vector<BatchSpan>& spans);
  /// Drops the part of a step that has been run. The state must be intact.
  void rewind();
  /// Runs a change to the workload, after a rewind.
  void apply(const Change& change);
  void redirect(SnapshotSink* sink);
  /// The errors since the last call that left stepping able to go on: from a change, or a snapshot that did not fit.
  [[nodiscard]] std::vector<std::exception_ptr> take_errors() { return std::exchange(errors_, {}); }

  [[nodiscard]] Instant now() const { return backend_.clock->now(); }
  [[nodiscard]] const Workload& workload() const { return *workload_; }
  [[nodiscard]] const CostModel& model() const { return model_; }
  [[nodiscard]] std::uint64_t generation() const { return generation_; }
  /// Where enqueued work ends.
  [[nodiscard]] const Cursor& cursor() const { return cursor_; }
  /// Where finished work ends.
  [[nodiscard]] const Cursor& finished() const { return finished_; }
  [[nodiscard]] bool state_intact() const { return model_.layout().state_intact(cursor_); }
  /// Whether the state at the cursor differs from the last snapshot's.
  [[nodiscard]] bool needs_snapshot() const { return needs_snapshot_; }
  [[nodiscard]] bool host_timed() const { return timer_.host_timed(); }

  [[nodiscard]] std::size_t in_flight() const { return batches_.size(); }
  [[nodiscard]] std::optional<std::uint64_t> oldest_frame() const;
  /// Whether a batch in flight holds a phase whose cost is unknown.
  [[nodiscard]] bool has_unmeasured_work() const;
  [[nodiscard]] Milliseconds in_flight_time() const;
  /// The device time that the steps of `frame` have taken, or are predicted to.
  [[nodiscard]] Milliseconds spent(std::uint64_t frame) const;
  /// When a batch enqueued now would start.
  [[nodiscard]] Instant next_start() const;
  [[nodiscard]] Milliseconds start_lag() const { return start_lags_.percentile(0.5); }
  [[nodiscard]] Milliseconds snapshot_cost() const { return snapshot_costs_.percentile(0.5); }
  /// When to look for finished batches next.
  [[nodiscard]] Instant next_poll() const;

 private:
  struct Batch {
    BatchSpan span;
    Work work;
    BatchObservation host;
    std::optional<BatchQueue::Snapshot> snapshot;
  };

  [[nodiscard]] Milliseconds predict(const Batch& batch) const;
  [[nodiscard]] Instant predicted_end(const Batch& batch, Instant previous_end) const;
  [[nodiscard]] bool snapshot_fits();
  void complete(Batch& batch, const DeviceTimes& times);

  PacerBackend backend_;
  Workload* workload_;
  SnapshotSink* sink_;
  std::uint64_t generation_;
  CostModel model_;
  BatchTimer timer_;
  // Medians of five: two outliers do not move them, and three batches show a real change.
  RecentTimes start_lags_{5};
  RecentTimes snapshot_costs_{5};

  Batch open_;
  std::deque<Batch> batches_;
  Cursor cursor_;
  Cursor finished_;
  std::optional<SnapshotSink::Slot> reserved_;
  std::optional<Instant> step_enqueued_;
  bool needs_snapshot_ = true;
  Instant last_end_;
  std::uint64_t spent_frame_ = 0;
  Milliseconds spent_{};
  std::vector<std::exception_ptr> errors_;
  bool oversize_reported_ = false;
};

}  // namespace substep
