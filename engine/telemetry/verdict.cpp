#include "telemetry/verdict.hpp"

#include <fmt/format.h>

#include <array>

namespace substep {
namespace {

// The share of the delay that a cause must explain. Under half, since two causes often share a frame.
constexpr double convincing_share = 0.4;

struct CauseText {
  std::string_view name;
  std::string_view advice;
};

constexpr std::array<CauseText, cause_count> cause_texts{{
    {"", ""},
    {"backlog", "Budget by finished device time and not by enqueue time: use the adaptive loop."},
    {"start-lag", "Keep work queued ahead of the frame that needs it or try another hand-off."},
    {"driver-outlier", "A rare one is harmless. If they are common close other GPU programs or update the driver."},
    {"blocking-call", "Read into pinned memory without blocking and keep OpenCL calls off the frame thread."},
    {"step-cost", "Use fill pacing with the automatic budget or cut the step into smaller tiles."},
    {"hand-off", "Try another hand-off or a smaller snapshot."},
    {"drawing", "Draw less or in a smaller window or lower the target rate."},
    {"present", "Look at vsync and the compositor: a hidden or remote window can hold the swap."},
    {"host-descheduled", "Close other programs or leave a core free for the frame thread."},
    {"unknown", "Record a trace and look at this frame."},
}};

}  // namespace

std::string_view name(Cause cause) {
  return cause_texts.at(static_cast<std::size_t>(cause)).name;
}

std::string_view advice(Cause cause) {
  return cause_texts.at(static_cast<std::size_t>(cause)).advice;
}

std::string plain_ms(Milliseconds time) {
  return fmt::format("{:.{}f} ms", time.count(), time.count() < 1.0 ? 2 : time.count() < 100.0 ? 1 : 0);
}

void Verdict::consider(Milliseconds cost, Cause cause, std::string why) {
  if (cost <= cost_) return;
  cost_ = cost;
  cause_ = cause;
  why_ = std::move(why);
}

void Verdict::write_to(FrameRecord& record) const {
  const Milliseconds time = record.display_time.value_or(record.frame_time.value_or(record.period));
  const bool convincing = !why_.empty() && cost_ >= convincing_share * (time - record.period);
  record.cause = convincing ? cause_ : Cause::unknown;
  record.why = fmt::format("The frame took {} against {}: {}{}.", plain_ms(time), plain_ms(record.period),
                           convincing ? why_ : "nothing that was measured explains most of that",
                           record.host_timed ? " (by the host's clock since the driver's timestamps were wrong)" : "");
}

}  // namespace substep
