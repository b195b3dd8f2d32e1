#pragma once

#include <substep/display.hpp>
#include <substep/opencl.hpp>
#include <substep/settings.hpp>
#include <substep/telemetry.hpp>
#include <substep/units.hpp>
#include <substep/workload.hpp>

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>

namespace substep {

struct PacerBackend;

struct PacerOptions {
  PacingSettings settings;
  /// Without a submit thread, work is enqueued and collected only inside the Pacer's own calls.
  bool submit_thread = true;
  /// Gets each frame's record on the frame thread, a frame or so after it, once its timings have all arrived.
  std::function<void(const FrameRecord&)> on_frame;
};

/// What the caller knows about a frame that it has drawn.
struct DrawReport {
  std::optional<SnapshotStamp> shown;
  Milliseconds upload{};             ///< Host time spent taking the snapshot over.
  std::optional<Instant> submitted;  ///< When the drawing commands were flushed to the device.
  bool swap_follows = false;         ///< Steps may then hold back for a moment, so that the swap gets the GPU first.
  /// The drawing has only been flushed. Steps resume when it should be done, and Pacer::drawing_finished says when it
  /// was.
  bool unfinished = false;
  /// Optional, with that: whether it is done by now, so that steps need no forecast. It is called on the submit thread,
  /// and must not block.
  std::function<bool()> has_finished;
  std::optional<double> position;    ///< The point that was drawn, in steps, if it lies before `shown`'s step.
  std::optional<double> shown_time;  ///< Its simulated time, if that is not its steps times the time step.
};

/// Says that a swap has returned, and that the window has an image free for the next frame: the caller has written to
/// it. Every wait for the display has then passed, and the Pacer can lock to it.
struct SwapReport {
  std::optional<Refresh> refresh;  ///< The latest that the window system has reported, if it reports any.
};

struct PacerStatus {
  std::uint64_t generation = 0;
  std::uint64_t step = 0;         ///< Steps that have finished on the device, in this generation.
  std::uint64_t total_steps = 0;  ///< The same over all generations.
  double step_progress = 0.0;     ///< How much of the next step is done, from 0 to 1.
  Seconds stepping_time{};        ///< From the start of stepping to the last finished batch, less rests.
  std::optional<Milliseconds> step_cost;
  double time_step = 0.0;       ///< The workload's.
  std::uint64_t in_flight = 0;  ///< Batches in the queue.
  Milliseconds in_flight_time{};
  Milliseconds headroom{};
  Hertz paced_rate;                 ///< The target rate, or a fraction of it when drawing alone cannot keep up.
  bool host_timed = false;          ///< The driver's timestamps are unusable, so the host clock stands in.
  std::uint64_t dropped_spans = 0;  ///< Batch timings lost because no frame came to collect them.
  DisplaySync sync = DisplaySync::off;
  std::optional<Hertz> refresh_rate;  ///< The display's, as measured. Empty until its refreshes have been found.
  Hertz target_rate;                  ///< The settings' rate, snapped to a divisor of the refresh rate if it must be.
};

/// Runs a Workload within a frame budget. The caller owns the window and the loop:
///
///     while (running) {
///       pacer.wait();        // then poll input
///       pacer.begin_frame();
///       ...                  // draw the newest snapshot, and wait for the device to finish it
///       pacer.drawn(report); // steps resume
///       ...                  // swap
///       pacer.end_frame();
///     }
///
/// Only begin_frame and end_frame are required. With OpenGL, a Presenter makes the last three calls, and with them
/// locks to the display. All calls come from one thread. If the device fails, they throw Error, after delivering the
/// records of all frames so far.
///
/// A loop that lacks a required call gets an Error that names it. So does a call that would wait for its own caller,
/// from inside a Change, a Workload or `keep_going`. Once a frame has been completed, drawn() and end_frame() outside a
/// frame are ignored, and wait(), begin_frame() and rest() inside one give that frame up.
class Pacer {
 public:
  /// Adopts an in-order `queue`. Without CL_QUEUE_PROFILING_ENABLE, batches are timed on the host clock.
  /// `workload` and `sink` must outlive the Pacer, or their replacement.
  Pacer(cl_command_queue queue, Workload& workload, SnapshotSink* sink, PacerOptions options);
  /// Runs on another clock and queue. Substep's own tests use it for virtual time.
  Pacer(PacerBackend backend, Workload& workload, SnapshotSink* sink, PacerOptions options);
  Pacer(const Pacer&) = delete;
  Pacer& operator=(const Pacer&) = delete;
  ~Pacer();

  /// Sleeps until the next frame is due. Returns false if `fixed` pacing still owes steps after a quarter of a second:
  /// call it again, or draw anyway to keep a window responsive.
  bool wait();
  /// Starts a frame, waiting first unless wait() has been called.
  void begin_frame();
  /// Says that the frame's drawing has finished on the device, which is free for steps again.
  void drawn(const DrawReport& report = {});
  /// Marks the present: call it as soon as the swap has returned.
  void end_frame();
  /// The same, for a caller that keeps to swap_interval(). Under vsync, frames then follow the display's own refreshes.
  void end_frame(const SwapReport& report);
  /// Says when the last frame's unfinished drawing ended on the device. Call it between end_frame and begin_frame.
  void drawing_finished(Instant moment);
  /// Grants no steps after the current frame, so that a run ends with every step in a frame's record.
  void last_frame();

  /// Without a submit thread, collects and enqueues work now. Returns when to call it again, if before the next frame.
  /// Calling it is optional, and keeps the device fed while the caller waits for something else.
  std::optional<Instant> pump();

  /// The refreshes that each frame should stay on the screen: the swap interval to set. 0 without vsync.
  [[nodiscard]] int swap_interval() const;
  /// With `smooth` on, the point that this frame should show, in steps: 10.25 is a quarter of the way from the state
  /// after step 10 to the next. Draw between the two snapshots around it. Empty: draw the newest.
  [[nodiscard]] std::optional<double> playhead() const;

  [[nodiscard]] const PacingSettings& settings() const;
  /// Takes effect from the next frame. Throws InputError, and changes nothing, if a value is unusable.
  void configure(const PacingSettings& settings);
  /// Notes a change, such as "dt 0.01", in the next frame's record. configure() notes its own.
  void mark(std::string_view change);
  /// Runs one more step while paused.
  void step_once();
  /// Runs `change` between two steps, where the workload's own calls run. What it throws does not stop the Pacer: it is
  /// thrown again, once, by the next begin_frame() or call that drains. A begin_frame(), restart() or redirect() that
  /// throws it has begun or replaced nothing, and can be repeated.
  void post(Change change);

  /// Waits for the work in flight and leaves the state at a step boundary. The caller may then use the queue and the
  /// workload until the next of the four frame calls. Until then, a posted change runs at once, on the caller's thread.
  void drain();
  /// Drains, delivers all records, and stops the clock: the time until the next frame is not counted as frame time.
  /// Call it before sleeping in a minimised window, and at the end of a run.
  void rest();
  /// Drains, and starts a new generation at step 0.
  void restart(Workload& workload, SnapshotSink* sink);
  /// Drains, and sends snapshots to `sink` from now on.
  void redirect(SnapshotSink* sink);

  /// Steps flat out, with no frames, until `last_step` steps are done or `keep_going` returns false. Ends drained.
  /// `keep_going` must not call the Pacer.
  void run_flat_out(std::uint64_t last_step, const std::function<bool(const PacerStatus&)>& keep_going = {});

  [[nodiscard]] PacerStatus status() const;
  /// The most recent records, oldest first.
  [[nodiscard]] const std::deque<FrameRecord>& history() const;
  [[nodiscard]] PacingSummary summary() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace substep
