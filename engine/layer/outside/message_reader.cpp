#include "layer/outside/message_reader.hpp"

#include <algorithm>

namespace substep::layer {
namespace {

// Frames wait for a command's outcome, which never comes from a process that was killed or has stopped calling OpenCL.
// A backlog of more frames than this, about a minute's, is taken for that.
constexpr std::size_t most_waiting_frames = 4096;

}  // namespace

MessageReader::MessageReader(Hertz rate, std::optional<FrameEnd> frame_end)
    : finder_(rate, frame_end,
              {.message = [this](const Message& message) { read(message); },
               .end =
                   [this](Instant time, bool is_frame) {
                     if (!is_frame && frames_.open_frame_is_empty()) return frames_.break_series();
                     frames_.end_frame(time - origin_.value_or(time),
                                       is_frame ? RecordedFrames::Ending::frame : RecordedFrames::Ending::only_a_row);
                   },
               .changed = [this](FrameEnd end) { frames_.mark(std::string(frame_end_mark).append(describe(end))); }}),
      frames_(rate, true) {}

void MessageReader::add(const Message& message) {
  if (message.kind == Message::Kind::device) {
    if (std::count(devices_.begin(), devices_.end(), message.name()) == 0) devices_.emplace_back(message.name());
    return;
  }
  if (!origin_ && message.kind == Message::Kind::enqueued) origin_ = message.begun;
  if (!origin_) return;
  latest_ = std::max(latest_, message.sent);
  finder_.add(message);
}

CommandRecord MessageReader::record_of(const Message& enqueued, const Queue& queue) const {
  const Instant origin = origin_.value_or(enqueued.begun);
  return {.name = std::string(enqueued.name()),
          .queue = queue.number,
          .call = CommandRecord::Call{enqueued.begun - origin, enqueued.returned - origin},
          .bytes = enqueued.bytes,
          .follows_unseen = enqueued.follows_unseen,
          .items = enqueued.items};
}

void MessageReader::give_up(Queue& queue) {
  const auto& [enqueued, frame] = queue.awaited.front();
  frames_.add_unfinished({frame, enqueued.sequence}, record_of(enqueued, queue));
  queue.awaited.pop_front();
}

void MessageReader::read_outcome(const Message& message) {
  const auto found = queues_.find(message.queue);
  if (found == queues_.end()) return;
  Queue& queue = found->second;
  if (message.outcome == Message::Outcome::unknown) {
    while (!queue.awaited.empty()) give_up(queue);
    queues_.erase(found);
    return;
  }
  // Messages may have been lost.
  while (!queue.awaited.empty() && queue.awaited.front().enqueued.sequence < message.sequence) give_up(queue);
  if (queue.awaited.empty() || queue.awaited.front().enqueued.sequence != message.sequence) return;

  const auto& [enqueued, frame] = queue.awaited.front();
  CommandRecord command = record_of(enqueued, queue);
  command.failed = message.outcome == Message::Outcome::failed;
  queue.timer.set_times(command, message.times, {enqueued.begun, enqueued.returned, message.returned},
                        origin_.value_or(enqueued.begun));
  frames_.add_finished({frame, enqueued.sequence}, std::move(command));
  queue.awaited.pop_front();
}

void MessageReader::read(const Message& message) {
  const Instant origin = origin_.value_or(message.sent);
  if (message.kind == Message::Kind::enqueued) {
    const auto [entry, is_new] = queues_.try_emplace(message.queue);
    if (is_new) entry->second.number = queues_seen_++;
    entry->second.awaited.push_back({message, frames_.expect_command()});
  } else if (message.kind == Message::Kind::finished) {
    read_outcome(message);
  } else if (message.kind == Message::Kind::group) {
    frames_.add_untimed({.name = std::string(message.name()),
                         .count = message.count,
                         .failed = message.outcome == Message::Outcome::failed ? message.count : 0,
                         .bytes = message.bytes,
                         .call = message.in_calls},
                        message.size_class);
  } else if (message.kind == Message::Kind::call) {
    frames_.add_call({.kind = message.call_kind,
                      .name = std::string(message.name()),
                      .begun = message.begun - origin,
                      .returned = message.returned - origin,
                      .bytes = message.bytes},
                     message.blocking);
  }
}

std::vector<FrameRecord> MessageReader::take_ready(Instant now) {
  finder_.advance(now);
  std::vector<FrameRecord> ready = frames_.take_ready();
  if (frames_.waiting_frames() <= most_waiting_frames) return ready;
  // The frames that this frees are taken by the next call.
  const std::uint64_t oldest_kept = frames_.open_frame() - most_waiting_frames / 2;
  for (auto& [id, queue] : queues_) {
    while (!queue.awaited.empty() && queue.awaited.front().frame < oldest_kept) give_up(queue);
  }
  return ready;
}

std::vector<FrameRecord> MessageReader::finish() {
  finder_.finish();
  if (origin_ && !frames_.open_frame_is_empty())
    frames_.end_frame(latest_ - *origin_, RecordedFrames::Ending::only_a_row);
  for (auto& [id, queue] : queues_) {
    while (!queue.awaited.empty()) give_up(queue);
  }
  return frames_.take_ready();
}

}  // namespace substep::layer
