#pragma once

#include "pacing/step_layout.hpp"
#include "telemetry/spans.hpp"

#include <memory>
#include <optional>

namespace substep {

class HostClock {
 public:
  HostClock() = default;
  HostClock(const HostClock&) = delete;
  HostClock& operator=(const HostClock&) = delete;
  virtual ~HostClock() = default;

  [[nodiscard]] virtual Instant now() = 0;
  virtual void sleep_until(Instant moment) = 0;
};

/// An in-order queue of timed batches: all that pacing needs of OpenCL. A batch is open, enqueue..., close.
class BatchQueue {
 public:
  BatchQueue() = default;
  BatchQueue(const BatchQueue&) = delete;
  BatchQueue& operator=(const BatchQueue&) = delete;
  virtual ~BatchQueue() = default;

  /// Enqueues the command whose timestamps mark the start of a batch.
  virtual void open() = 0;
  virtual void enqueue(const StepLayout& layout, const Work& work, Workload& workload) = 0;
  virtual void apply(const Change& change, std::uint64_t step) = 0;

  struct Snapshot {
    Workload* workload = nullptr;
    SnapshotSink* sink = nullptr;  ///< Null if only readbacks are wanted.
    SnapshotSink::Slot slot = 0;
    SnapshotStamp stamp;
  };
  /// Ends the batch, with a snapshot if there is one, and flushes.
  virtual void close(const std::optional<Snapshot>& snapshot) = 0;

  /// Removes the oldest batch if it has finished. Never blocks.
  [[nodiscard]] virtual std::optional<DeviceTimes> poll() = 0;
  /// Blocks until the queue is empty.
  virtual void finish() = 0;
};

struct PacerBackend {
  std::shared_ptr<HostClock> clock;
  std::shared_ptr<BatchQueue> queue;
};

}  // namespace substep
