#pragma once

#include <substep/opencl.hpp>
#include <substep/units.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace substep {

class Readback;

/// One stage of a step: `tiles` pieces of similar cost. Any split into consecutive runs must give the same result.
struct Phase {
  std::string name;
  std::uint64_t tiles = 1;
  /// The tiles that fill the device once. Slices start and end on multiples of it, so keep a wave under a millisecond.
  std::uint64_t tiles_per_wave = 1;
  /// True if the phase writes only scratch memory. A step that has run only such phases can be dropped and redone,
  /// so that pausing, resetting and quitting need not wait for a long step to end.
  bool scratch_only = false;
};

/// Times single commands, in the few batches that are sampled. An event on every command would cost too much.
class Sampler {
 public:
  Sampler() = default;
  Sampler(const Sampler&) = delete;
  Sampler& operator=(const Sampler&) = delete;
  virtual ~Sampler() = default;

  [[nodiscard]] virtual cl_event* event(std::string_view name, double steps) = 0;
};

/// The `event` argument for an enqueue that does `steps` steps' worth of the kernel `name`. Usually null.
/// The Pacer releases the event, and shows the kernel's time in the timeline, the trace and the capture.
[[nodiscard]] inline cl_event* sample(Sampler* sampler, std::string_view name, double steps = 1.0) {
  return sampler != nullptr ? sampler->event(name, steps) : nullptr;
}

/// A run of tiles from one phase of one step.
struct Slice {
  std::uint64_t step = 0;  ///< Counted from 0.
  std::size_t phase = 0;
  std::uint64_t first_tile = 0;
  std::uint64_t tiles = 1;
  Sampler* sampler = nullptr;  ///< For sample().
};

/// A run of whole steps.
struct StepRange {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
  Sampler* sampler = nullptr;  ///< For sample().
};

/// The OpenCL work that a Pacer runs. Calls arrive one at a time, on the submit thread if there is one.
/// They only enqueue: they never flush, finish or block.
class Workload {
 public:
  Workload() = default;
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;
  virtual ~Workload() = default;

  /// The stages of a step, in order. They stay the same until Pacer::restart. By default a step cannot be sliced.
  [[nodiscard]] virtual std::vector<Phase> phases() const { return {Phase{.name = "step"}}; }

  /// The simulated time that a step covers, in the workload's own unit. Only `realtime` pacing reads it.
  [[nodiscard]] virtual double time_step() const { return 1.0; }

  virtual void enqueue(cl_command_queue queue, const Slice& slice) = 0;

  /// Enqueues whole steps, by default one phase at a time. Override it to fuse many tiny steps into one launch.
  virtual void enqueue_steps(cl_command_queue queue, StepRange steps);

  /// The size of what enqueue_snapshot writes.
  [[nodiscard]] virtual std::size_t snapshot_bytes() const { return 0; }

  /// Packs what is to be drawn into `target`. Called between steps, about once a frame.
  virtual void enqueue_snapshot(cl_command_queue /*queue*/, cl_mem /*target*/) {}

  /// Called with each snapshot. Enqueues whatever prepares results for the host, and returns the readbacks to refresh.
  [[nodiscard]] virtual std::vector<Readback*> observe(cl_command_queue /*queue*/) { return {}; }
};

/// A change to a workload, given its queue and the count of steps before the change.
using Change = std::function<void(cl_command_queue queue, std::uint64_t step)>;

/// Which state a snapshot or a readback shows.
struct SnapshotStamp {
  std::uint64_t generation = 0;  ///< Rises with each Pacer::restart.
  std::uint64_t step = 0;        ///< Steps completed in that generation.
  std::size_t bytes = 0;
  std::optional<Instant> enqueued;  ///< When the batch that completed the step was enqueued. Empty at step 0.
};

/// Where snapshots go. Handoff implements it for OpenGL. Calls arrive as a Workload's do, and in slot order.
class SnapshotSink {
 public:
  using Slot = std::size_t;

  SnapshotSink() = default;
  SnapshotSink(const SnapshotSink&) = delete;
  SnapshotSink& operator=(const SnapshotSink&) = delete;
  virtual ~SnapshotSink() = default;

  /// The most that a slot holds, if the sink knows. A larger snapshot is skipped, and the Pacer throws InputError once.
  /// If this is empty, a snapshot that is larger than begin_write's buffer stops the Pacer.
  [[nodiscard]] virtual std::optional<std::size_t> max_snapshot_bytes() const { return std::nullopt; }
  /// Claims a free slot. With none, the snapshot is skipped.
  [[nodiscard]] virtual std::optional<Slot> reserve() = 0;
  /// Returns the buffer to write, having enqueued whatever makes it OpenCL's.
  [[nodiscard]] virtual cl_mem begin_write(cl_command_queue queue, Slot slot) = 0;
  /// Enqueues whatever passes the first `bytes` on.
  virtual void end_write(cl_command_queue queue, Slot slot, std::size_t bytes) = 0;
  /// Says that all of those commands have finished.
  virtual void publish(Slot slot, const SnapshotStamp& stamp) = 0;
};

}  // namespace substep
