#include "telemetry/frame_log.hpp"

#include "telemetry/frame_record.hpp"

#include <algorithm>

namespace substep {
namespace {

constexpr std::size_t history_length = 600;
constexpr std::size_t most_unsettled = 4096;  // Frames behind a batch that never ends are settled without it.

}  // namespace

void FrameLog::start(Instant origin) {
  if (!origin_) origin_ = origin;
}

void FrameLog::settle(std::uint64_t settled_frames, const Reader& reader) {
  while (!frames_.empty() && (frames_.front().grant.frame < settled_frames || frames_.size() > most_unsettled)) {
    const FrameSpan frame = frames_.front();
    frames_.pop_front();
    const auto end = std::find_if(batches_.begin(), batches_.end(),
                                  [&](const BatchSpan& batch) { return batch.frame > frame.grant.frame; });
    const std::vector<BatchSpan> batches(batches_.begin(), end);
    batches_.erase(batches_.begin(), end);

    const FrameRecord record = make_record(frame, batches, previous_, origin_.value_or(frame.begun));
    previous_ = frame;
    tally_.add(record);
    history_.push_back(record);
    if (history_.size() > history_length) history_.pop_front();
    reader(frame, batches, record);
  }
}

}  // namespace substep
