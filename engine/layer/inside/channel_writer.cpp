#include "layer/inside/channel_writer.hpp"

#include "base/clock.hpp"
#include "layer/inside/platform.hpp"

#include <cstdlib>

namespace substep::layer {
namespace {

// The reader comes a hundred times a second, so one that stays away this long has been stopped or killed.
constexpr Seconds patience_with_reader{1.0};
constexpr Milliseconds room_poll_interval{0.5};

}  // namespace

ChannelWriter::ChannelWriter() {
  const char* path = std::getenv(channel_variable);
  auto* channel = static_cast<Channel*>(path != nullptr ? map_shared(path, sizeof(Channel)) : nullptr);
  if (channel == nullptr || channel->version != Channel::current_version) return;
  for (std::size_t slot = 0; slot < Channel::most_processes; ++slot) {
    if (std::int32_t nobody = 0; !channel->owners.at(slot).compare_exchange_strong(nobody, process_id())) continue;
    channel_ = channel;
    ring_ = &channel->rings.at(slot);
    return;
  }
  ++channel->refused_processes;
}

void ChannelWriter::send(Message message) {
  if (ring_ == nullptr) return;
  message.sent = host_now();
  while (!has_room() && !reader_stopped_ && host_now() - message.sent < patience_with_reader)
    sleep_for(room_poll_interval);
  reader_stopped_ = !has_room();
  if (reader_stopped_) return count(&Channel::lost_messages);
  const std::uint64_t written = ring_->written;
  ring_->messages.at(written % Ring::capacity) = message;
  ring_->written.store(written + 1, std::memory_order_release);
}

}  // namespace substep::layer
