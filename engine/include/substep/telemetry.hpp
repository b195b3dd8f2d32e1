#pragma once

#include <substep/units.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace substep {

/// What kept a frame from getting more steps.
enum class Limit { budget, cap, speed, drawing, paused };
[[nodiscard]] std::string_view name(Limit limit);

/// Where most of a late frame's extra time went. `none` for a frame on time.
enum class Cause {
  none,
  backlog,
  start_lag,
  driver_outlier,
  blocking_call,
  step_cost,
  handoff,
  drawing,
  present,
  host_descheduled,
  unknown,
  flush,
  readback,
  host_work,
  shared_gpu
};
[[nodiscard]] std::string_view name(Cause cause);
/// What to try, in a sentence, for a loop that a Pacer runs.
[[nodiscard]] std::string_view advice(Cause cause);
/// The same for a recorded program, which has a loop of its own.
[[nodiscard]] std::string_view advice_for_program(Cause cause);

/// An OpenCL command, or a batch of them. Times are on the host's clock, from the same origin as its frame's.
struct CommandRecord {
  enum class Kind {
    steps,     ///< A Pacer's batch, up to the end of its steps.
    snapshot,  ///< The rest of that batch.
    sample,    ///< One of the commands within a batch.
    recorded,  ///< One that was given to a Recorder.
  };
  /// The host's time inside the calls that enqueued it.
  struct Call {
    Seconds begun{};
    Seconds returned{};
  };
  /// OpenCL's four timestamps.
  struct Times {
    Seconds queued{};
    Seconds submitted{};
    Seconds started{};
    Seconds ended{};
  };

  Kind kind = Kind::recorded;
  std::string name;
  std::size_t queue = 0;  ///< Queues are numbered in the order that they are first seen.
  std::optional<Call> call;
  Times times;
  /// The driver's timestamps were missing, or contradicted the host's clock. `times` is then only what the host saw.
  bool host_timed = false;
  std::uint64_t bytes = 0;
  double steps = 0.0;                          ///< The steps that it finished; for a sample, how much of a step it did.
  std::optional<std::uint64_t> snapshot_step;  ///< The step that a snapshot shows.
  std::optional<Milliseconds> estimate;        ///< What the controller expected it to take.
  bool failed = false;                         ///< It ended in an error. `times` is then only what the host saw.
  /// It may have waited for something that has no record: a command that was not sampled, or a user event.
  bool follows_unseen = false;
  std::uint64_t items = 0;  ///< A kernel's work-items, where they are known.

  [[nodiscard]] Milliseconds duration() const { return times.ended - times.started; }
};

/// A recorded frame's commands of one name that are not listed one by one: they were not sampled, or were too many.
struct CommandGroup {
  std::string name;
  std::uint64_t count = 0;
  std::uint64_t failed = 0;
  std::uint64_t bytes = 0;
  Milliseconds call{};              ///< The host's time inside their enqueues.
  std::optional<Milliseconds> run;  ///< Their device time, judged from those that were timed.
};

/// A recorded program's time inside a call that does more than enqueue.
struct HostCall {
  enum class Kind {
    wait,   ///< For the device: clFinish, clWaitForEvents, or a blocking transfer.
    flush,  ///< clFlush.
    build,  ///< Compiling a program.
    swap,   ///< Presenting a window's picture.
    hold,   ///< An enqueue that `substep record --pace` held back.
  };

  Kind kind = Kind::wait;
  std::string name;
  Seconds begun{};
  Seconds returned{};
  std::uint64_t bytes = 0;  ///< Of a blocking transfer.

  [[nodiscard]] Milliseconds duration() const { return returned - begun; }
};

/// One frame: the steps that ran after the previous present, then its own drawing. Unknown values are empty.
struct FrameRecord {
  std::uint64_t frame = 0;
  Seconds time{};                          ///< Of the present, from the start of stepping.
  std::optional<Milliseconds> frame_time;  ///< From the previous present. Empty after a rest.
  Milliseconds period{};                   ///< As requested.
  std::optional<Milliseconds> budget;      ///< Empty in `fixed` pacing, which has none.

  std::uint64_t steps = 0;                    ///< Steps completed.
  std::uint64_t in_flight = 0;                ///< The most batches in the queue at once.
  Milliseconds enqueue{};                     ///< Host time inside OpenCL calls.
  std::optional<Milliseconds> queue_wait;     ///< The longest that a batch waited to start.
  Milliseconds simulation{};                  ///< Device time spent on steps.
  std::optional<Milliseconds> handoff;        ///< Device and host time spent passing snapshots on.
  std::optional<Milliseconds> readback_wait;  ///< The longest that a read waited behind earlier work.
  std::optional<Milliseconds> readback;       ///< The transfers themselves.
  Milliseconds draw_wait{};                   ///< Drawing held up by steps that overran.
  Milliseconds draw{};                        ///< Preparing and drawing the frame, to its end on the device.
  Milliseconds present{};                     ///< Inside the swap, waiting for vsync included.

  std::optional<std::uint64_t> shown_step;
  bool fresh = false;                   ///< Shows a newer step than the frame before.
  std::optional<Milliseconds> latency;  ///< From enqueueing that step's batch to the screen. Fresh frames only.
  bool host_timed = false;              ///< The driver's timestamps were unusable, so times are from the host clock.
  Limit limit = Limit::budget;
  Cause cause = Cause::none;
  std::string why;   ///< For a late frame, a sentence with the numbers behind `cause`.
  std::string mark;  ///< What was changed since the frame before.

  std::optional<Milliseconds> estimate;  ///< What the controller expected `simulation` to be.
  Seconds begun{};                       ///< When the frame began...
  Seconds submitted{};                   ///< ...and when its drawing was flushed to the device.
  bool paced = true;                     ///< False from a Recorder, which knows nothing of steps, budgets or drawing.
  std::vector<CommandRecord> commands;

  // These two are empty unless the Pacer knows the display's refreshes.
  std::optional<Milliseconds> display_time;  ///< From the previous frame's first moment on the screen to this one's.
  std::optional<Milliseconds> to_screen;     ///< From the call of the swap to that moment.

  std::optional<double> shown_time;  ///< The simulated time that was drawn, which may lie between two steps.
  /// How much further the picture moved than its time on the screen calls for; negative if it moved too little.
  /// The eye sees it as judder. Empty while paused, and until the speed of play is known.
  std::optional<Milliseconds> animation_error;

  // These are for a recorded program's frames.
  std::vector<CommandGroup> groups;
  std::vector<HostCall> calls;
  std::optional<Milliseconds> wait;  ///< The part of `enqueue` in which the host waited for the device.
  std::optional<Milliseconds> held;  ///< How long `substep record --pace` held enqueues back.
  bool simulation_known = true;      ///< False if no command had usable timestamps, so that `simulation` means nothing.
  bool swapped = false;              ///< The program's swap was seen, so that `present` means something.
  std::string remedy;                ///< For a late frame, advice that fits it better than its cause's.

  /// By its time on the screen where that is known, and otherwise from present to present.
  [[nodiscard]] bool late() const { return frame_time && display_time.value_or(*frame_time) > 1.2 * period; }
};

/// What to try about a late frame.
[[nodiscard]] std::string_view advice(const FrameRecord& record);

struct Percentiles {
  Milliseconds p50{};
  Milliseconds p99{};
  Milliseconds max{};
};

/// The pacing figures of a run. All but the first two leave out its first second, unless it ends by 1.25 s.
struct PacingSummary {
  std::uint64_t frames = 0;
  std::uint64_t fresh_frames = 0;
  std::uint64_t judged_frames = 0;  ///< The frames that the figures below cover.
  std::uint64_t late_frames = 0;
  std::uint64_t stale_frames = 0;
  std::optional<Hertz> rate;
  std::optional<Hertz> low_1_percent;  ///< One over the 99th percentile of frame time.
  std::optional<Percentiles> frame_time;
  std::optional<Percentiles> latency;
  std::optional<Percentiles> animation_error;  ///< Of its size, whatever its sign.
  std::optional<Percentiles> to_screen;
  std::optional<double> real_time_ratio;  ///< Simulated time shown in each second of play, since the last start.
};

}  // namespace substep
