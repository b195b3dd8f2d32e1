#pragma once

#include "layer/channel.hpp"

namespace substep::layer {

/// This process's end of the channel. Where there is none, it takes everything and sends nothing.
class ChannelWriter {
 public:
  ChannelWriter();

  /// One thread at a time. If the ring is full it waits for the reader, but not for one that has stopped.
  void send(Message message);
  void count(std::atomic<std::uint64_t> Channel::*counter) const {
    if (channel_ != nullptr) ++(channel_->*counter);
  }

  [[nodiscard]] bool every_command() const { return channel_ != nullptr && channel_->every_command; }
  /// The most work that a queue may have pending. It can change at any time.
  [[nodiscard]] std::optional<Milliseconds> pace() const {
    const double limit = channel_ != nullptr ? channel_->pace_ms.load(std::memory_order_relaxed) : 0.0;
    return limit > 0.0 ? std::optional(Milliseconds{limit}) : std::nullopt;
  }

 private:
  [[nodiscard]] bool has_room() const { return ring_->written - ring_->read < Ring::capacity; }

  Channel* channel_ = nullptr;
  Ring* ring_ = nullptr;
  bool reader_stopped_ = false;
};

}  // namespace substep::layer
