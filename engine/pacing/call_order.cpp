#include "pacing/call_order.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

namespace substep {
namespace {

// A loop that starts in the middle of its cycle makes each call once too early.
constexpr int most_slips = 1;
// A program may give up its first frames undrawn while its window opens. This is a second's worth at 60 Hz: more would
// only delay the error for a loop that lacks end_frame.
constexpr int most_frames_given_up = 60;

[[noreturn]] void throw_outside_frame(const char* call) {
  throw Error(fmt::format(
      "Pacer::{} was called outside a frame: expected begin_frame. The order is wait, begin_frame, drawn, end_frame",
      call));
}

}  // namespace

void CallOrder::begin_frame() {
  if (!completed_a_frame_) {
    if (unended_frames_ > (drawn_ ? most_slips : most_frames_given_up)) {
      throw Error(
          fmt::format("Pacer::begin_frame was called after {} frames that never ended: expected end_frame. No steps "
                      "are granted without it. To give a frame up, call rest",
                      unended_frames_));
    }
    ++unended_frames_;
  }
  drawn_ = cancelled_ = false;
}

void CallOrder::outside_frame(const char* call, int& count) const {
  if (completed_a_frame_ || cancelled_) return;
  if (count == most_slips) throw_outside_frame(call);
  ++count;
}

void CallOrder::drawn(bool in_frame) {
  if (!in_frame) outside_frame("drawn", stray_drawn_calls_);
  drawn_ = drawn_ || in_frame;
}

void CallOrder::end_frame(bool in_frame) {
  if (!in_frame) outside_frame("end_frame", stray_end_calls_);
  completed_a_frame_ = completed_a_frame_ || in_frame;
}

void CallOrder::end_frame_with_report(bool in_frame) {
  if (!in_frame && !cancelled_) throw_outside_frame("end_frame");
  end_frame(in_frame);
}

void CallOrder::drawing_finished(bool in_frame) {
  if (!in_frame) return;
  throw Error(
      "Pacer::drawing_finished was called inside a frame: expected end_frame. It reports on a frame that has ended, "
      "so call it between end_frame and the next begin_frame");
}

void CallOrder::rest(bool in_frame) {
  cancelled_ = cancelled_ || in_frame;
  unended_frames_ = 0;
}

}  // namespace substep
