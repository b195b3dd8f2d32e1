#pragma once

namespace substep {

/// Checks the order of a Pacer's frame calls, and throws Error, naming the call that was expected. Pure.
///
/// A working loop may make a call that has nothing to act on: it ends a frame before it begins the first, or gives a
/// frame up while its window is hidden. Such a call is ignored. A loop that lacks begin_frame or end_frame differs in
/// that it repeats the slip and never completes a frame, so that is what is refused.
class CallOrder {
 public:
  // In each of these, `in_frame` says whether a frame is open: begun, and not yet ended or given up.
  void begin_frame();
  void drawn(bool in_frame);
  void end_frame(bool in_frame);
  /// A SwapReport describes one frame's swap, so this form is never ignored.
  void end_frame_with_report(bool in_frame);
  static void drawing_finished(bool in_frame);
  /// A rest cancels an open frame. The calls that would have ended it are then no mistake.
  void rest(bool in_frame);

 private:
  void outside_frame(const char* call, int& count) const;

  bool completed_a_frame_ = false;
  bool cancelled_ = false;
  bool drawn_ = false;  ///< The last frame to begin got as far as drawn().
  int unended_frames_ = 0;
  int stray_drawn_calls_ = 0;
  int stray_end_calls_ = 0;
};

}  // namespace substep
