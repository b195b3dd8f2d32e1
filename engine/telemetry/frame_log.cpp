#include "telemetry/frame_log.hpp"

#include "telemetry/causes.hpp"
#include "telemetry/frame_record.hpp"

#include <algorithm>

namespace substep {
namespace {

// The frames for which a late frame's record may wait for the batches after it. Longer would delay the controller,
// which learns from the same records.
constexpr std::size_t longest_hindsight = 2;
// Bounds the memory held behind a batch that never ends: about a minute of frames. Older ones are settled without it.
constexpr std::size_t most_unsettled = 4096;

// Whether the second frame is meant to go on from the first at the same speed.
bool same_play(const FrameSpan& before, const FrameSpan& frame) {
  const PacingSettings& was = before.grant.settings;
  const PacingSettings& is = frame.grant.settings;
  return before.shown && frame.shown && before.shown->generation == frame.shown->generation && !frame.after_rest &&
         !was.paused && !is.paused && was.pacing == is.pacing && was.speed == is.speed &&
         frame.shown->step < is.last_step.value_or(frame.shown->step + 1);
}

void put_mark_first(FrameRecord& record, const std::string& mark) {
  if (!mark.empty()) record.mark = record.mark.empty() ? mark : mark + " | " + record.mark;
}

}  // namespace

void FrameLog::start(Instant origin) {
  if (!origin_) origin_ = origin;
}

void FrameLog::settle(std::uint64_t settled_frames, bool at_once, const Reader& reader) {
  while (!frames_.empty() && (frames_.front().grant.frame < settled_frames || frames_.size() > most_unsettled)) {
    const FrameSpan& frame = frames_.front();
    const auto begin = batches_.begin() + static_cast<std::ptrdiff_t>(settled_batches_);
    const auto end =
        std::find_if(begin, batches_.end(), [&](const BatchSpan& batch) { return batch.frame > frame.grant.frame; });
    FrameRecord record = make_record(frame, {begin, end}, previous_, origin_.value_or(frame.begun));
    if (record.late()) {
      if (frame.grant.frame + 1 >= settled_frames && !at_once && frames_.size() <= longest_hindsight) return;
      explain_paced_frame({.frame = frame,
                           .previous = *previous_,
                           .around = batches_,
                           .batches = {begin, end},
                           .usual_draw = draws_.percentile(0.5),
                           .usual_present = presents_.percentile(0.5),
                           .wait_for_turn = sharing_.wait_for_turn()},
                          record);
    }
    if (previous_) put_mark_first(record, sharing_.add(*previous_, frame, {begin, end}));
    if (!previous_ || !same_play(*previous_, frame)) motion_ = {};
    if (frame.shown_time) record.animation_error = motion_.add(frame.seen(), *frame.shown_time);
    draws_.add(record.draw);
    presents_.add(record.present);

    settled_batches_ = static_cast<std::size_t>(end - begin);
    batches_.erase(batches_.begin(), begin);
    previous_ = frame;
    frames_.pop_front();
    reader(*previous_, std::span(batches_).first(settled_batches_), history_.add(std::move(record)));
  }
}

}  // namespace substep
