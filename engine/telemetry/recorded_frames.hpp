#pragma once

#include "telemetry/size_class.hpp"

#include <substep/telemetry.hpp>

#include <deque>
#include <map>
#include <string>
#include <vector>

namespace substep {

/// Makes the frame records of a program that has its own loop, for the Recorder and `substep record` alike. A command
/// belongs to the frame in which it was enqueued, and a frame's record is ready once its commands have finished. Pure.
class RecordedFrames {
 public:
  // A frame lists no more commands or calls than this, and sums the rest. A timeline could not show them apart.
  static constexpr std::size_t most_listed = 4096;

  /// Where a command stands.
  struct Place {
    std::uint64_t frame = 0;
    std::uint64_t sequence = 0;  ///< How many commands its queue had before it, timed or not.
  };

  /// `sees_calls` says that every call that waits will be reported, which a Recorder cannot promise.
  RecordedFrames(Hertz rate, bool sees_calls) : rate_(rate), sees_calls_(sees_calls) {}

  /// A command has been enqueued, and add_finished or add_unfinished will follow. Returns its frame.
  [[nodiscard]] std::uint64_t expect_command();
  /// Those of one queue must come in order.
  void add_finished(Place place, CommandRecord command);
  /// Its end will never be seen.
  void add_unfinished(Place place, const CommandRecord& command);
  /// Commands of the open frame that are not timed.
  void add_untimed(const CommandGroup& group, SizeClass size_class);
  /// A blocking transfer is given both as a command and here, with `is_command`, so that it is counted once.
  void add_call(HostCall call, bool is_command);
  void mark(std::string_view change);

  /// A row that is `only_a_row` has no frame time, and nor has the first frame after it.
  enum class Ending { frame, only_a_row };
  void end_frame(Seconds now, Ending ending);
  /// The open frame does not begin where the last one ended, and so will have no frame time.
  void break_series() { last_was_frame_ = false; }
  /// The records that have become ready, in order, each late one with its cause.
  [[nodiscard]] std::vector<FrameRecord> take_ready();

  [[nodiscard]] std::uint64_t open_frame() const { return first_frame_ + waiting_frames(); }
  [[nodiscard]] bool open_frame_is_empty() const;
  [[nodiscard]] std::uint64_t commands_in_open_frame() const { return frames_.back().commands; }
  /// The frames that have ended, and wait for a command.
  [[nodiscard]] std::size_t waiting_frames() const { return frames_.size() - 1; }

 private:
  using SeriesKey = std::pair<std::string, SizeClass>;

  /// What a frame holds of the commands of one name and size class, beyond those that it lists.
  struct Series {
    CommandGroup group;
    std::uint64_t untimed = 0;  ///< The part of the group that `group.run` does not cover yet.
    std::vector<double> runs_ms;
  };
  struct Frame {
    FrameRecord record;
    std::map<SeriesKey, Series> series;
    std::uint64_t commands = 0;
    std::uint64_t awaited = 0;
    bool has_device_time = false;
  };
  struct InQueue {
    std::uint64_t sequence = 0;
    Seconds ended{};
  };

  [[nodiscard]] Frame& frame_at(std::uint64_t number) { return frames_.at(number - first_frame_); }
  [[nodiscard]] std::uint64_t commands_in_flight_with(Place place, const CommandRecord& command);
  static void sum_up(Series& series, const CommandRecord& command);
  [[nodiscard]] FrameRecord complete(Frame frame);

  Hertz rate_;
  bool sees_calls_;
  std::deque<Frame> frames_{1};  ///< The last is open.
  std::uint64_t first_frame_ = 0;
  Seconds last_end_{};
  bool last_was_frame_ = false;
  std::map<std::size_t, std::deque<InQueue>> in_queues_;
  std::map<SeriesKey, Milliseconds> usual_runs_;
  std::deque<FrameRecord> recent_;
};

}  // namespace substep
