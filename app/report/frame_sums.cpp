#include "report/frame_sums.hpp"

#include "base/text.hpp"

namespace substep::app {

FrameSums::FrameSums(const FrameRange& frames) {
  for (const TableFrame& frame : frames) add(frame);
}

void FrameSums::add(const TableFrame& frame) {
  frame_ms.add(frame.frame_ms);
  target_ms.add(frame.target_ms);
  sim_ms.add(frame.sim_ms);
  draw_ms.add(frame.draw_ms);
  if (!std::isnan(frame.frame_ms)) steps.add(frame.steps);
  late_frames += frame.late() ? 1U : 0U;
  shared_frames += frame.gpu_shared ? 1U : 0U;
  lost += frame.lost();
  if (frame.cause == Cause::none) return;

  auto total = std::find_if(causes.begin(), causes.end(), [&](const CauseTotal& t) { return t.cause == frame.cause; });
  if (total == causes.end()) total = causes.insert(total, {.cause = frame.cause});
  ++total->frames;
  total->lost += frame.lost();
  // Without a target no time is lost, and the count decides.
  const auto rank = [](const CauseTotal& t) { return std::pair(t.lost.count(), t.frames); };
  for (; total != causes.begin() && rank(*total) > rank(*(total - 1)); --total) std::iter_swap(total, total - 1);
}

// From the end of one step to the end of a later one, so that a long step that is partly outside does not count.
// Nor does a frame whose device time holds a stall.
std::optional<Milliseconds> cost_per_step(const FrameTable& table, const FrameRange& frames) {
  const auto usable = [](const TableFrame& frame) { return !std::isnan(frame.sim_ms) && !std::isnan(frame.steps); };
  // The first step to end in the range began where the one before it ended.
  auto at = frames.begin();
  while (at != table.frames.begin()) {
    if (--at; usable(*at) && at->steps > 0.0) break;
  }

  double steps = 0.0;
  double time = 0.0;
  double since_last_step = std::nan("");
  for (; at != frames.end(); ++at) {
    if (!usable(*at)) continue;
    const Cause cause = at->cause;
    if (cause == Cause::host_descheduled || cause == Cause::driver_outlier || cause == Cause::blocking_call)
      since_last_step = std::nan("");
    since_last_step += static_cast<double>(at->sim_ms);
    if (at->steps == 0.0) continue;
    if (!std::isnan(since_last_step)) {
      steps += at->steps;
      time += since_last_step;
    }
    since_last_step = 0.0;
  }
  return steps > 0.0 ? std::optional(Milliseconds{time / steps}) : std::nullopt;
}

std::string describe_duration(Milliseconds time) {
  return time < Seconds{1.0} ? brief(time.count()) + " ms" : brief(Seconds{time}.count()) + " s";
}

}  // namespace substep::app
