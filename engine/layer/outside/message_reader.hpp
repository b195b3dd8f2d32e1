#pragma once

#include "layer/outside/frame_finder.hpp"
#include "telemetry/command_timer.hpp"
#include "telemetry/recorded_frames.hpp"

#include <deque>
#include <map>

namespace substep::layer {

/// Makes frame records of the layer's messages. Pure.
class MessageReader {
 public:
  MessageReader(Hertz rate, std::optional<FrameEnd> frame_end);
  MessageReader(const MessageReader&) = delete;
  MessageReader& operator=(const MessageReader&) = delete;

  /// Its `queue` must be unique among all processes.
  void add(const Message& message);
  void mark(std::string_view change) { frames_.mark(change); }
  [[nodiscard]] std::vector<FrameRecord> take_ready(Instant now);
  [[nodiscard]] std::vector<FrameRecord> finish();

  [[nodiscard]] FrameEnd frame_end() const { return finder_.frame_end(); }
  [[nodiscard]] const std::vector<std::string>& devices() const { return devices_; }

 private:
  struct Awaited {
    Message enqueued;
    std::uint64_t frame = 0;
  };
  struct Queue {
    std::size_t number = 0;
    CommandTimer timer;
    std::deque<Awaited> awaited;
  };

  void read(const Message& message);
  void read_outcome(const Message& message);
  void give_up(Queue& queue);
  [[nodiscard]] CommandRecord record_of(const Message& enqueued, const Queue& queue) const;

  FrameFinder finder_;
  RecordedFrames frames_;
  std::optional<Instant> origin_;  ///< The first command's enqueue. What a program does before that is its set-up.
  Instant latest_;
  std::map<std::uint64_t, Queue> queues_;
  std::size_t queues_seen_ = 0;
  std::vector<std::string> devices_;
};

}  // namespace substep::layer
