#pragma once

#include <substep/units.hpp>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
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
  unknown
};
[[nodiscard]] std::string_view name(Cause cause);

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
  std::optional<Milliseconds> latency;  ///< From enqueueing that step's batch to this present. Fresh frames only.
  bool host_timed = false;              ///< The driver's timestamps were unusable, so times are from the host clock.
  Limit limit = Limit::budget;
  Cause cause = Cause::none;

  [[nodiscard]] bool late() const { return frame_time && *frame_time > 1.2 * period; }
};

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
};

/// Writes frame records to a capture CSV, on a thread of its own.
class Capture {
 public:
  static constexpr int format_version = 1;
  using Properties = std::vector<std::pair<std::string, std::string>>;

  /// Creates or replaces `path`, with `properties` as its `# key: value` lines. Throws InputError if it cannot.
  Capture(const std::filesystem::path& path, const Properties& properties);
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture();

  /// Never blocks on the disk. If the disk falls too far behind, rows are dropped, counted and reported.
  void add(const FrameRecord& record);
  /// Writes what is left and closes the file.
  void close();

  [[nodiscard]] const std::filesystem::path& path() const;
  [[nodiscard]] std::uint64_t frames() const;
  /// Why the file is incomplete, if it is.
  [[nodiscard]] std::optional<std::string> problem() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace substep
