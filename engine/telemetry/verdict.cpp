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
  std::string_view advice_for_program;
};

// None has a comma, so that each stays one cell in any CSV reader.
constexpr std::array<CauseText, cause_count> cause_texts{{
    {"", "", ""},
    {"backlog", "Budget by finished device time and not by enqueue time: use the adaptive loop.",
     "Enqueue only as much as the device can finish in a frame."},
    {"start-lag", "Keep work queued ahead of the frame that needs it or try another hand-off.",
     "Enqueue the next frame's work before waiting for this one's so that the lag overlaps it."},
    {"driver-outlier", "A rare one is harmless. If they are common close other GPU programs or update the driver.",
     "A rare one is harmless. If they are common close other GPU programs or update the driver."},
    {"blocking-call", "Read into pinned memory without blocking and keep OpenCL calls off the frame thread.",
     "Transfer through pinned memory without blocking and keep slow OpenCL calls out of the loop."},
    {"step-cost", "Use fill pacing with the automatic budget or cut the step into smaller tiles.",
     "The device is simply busy: make that command cheaper or give it less data or spread it over several frames."},
    {"hand-off", "Try another hand-off or a smaller snapshot.",
     "Share fewer or smaller objects with the graphics API."},
    {"drawing", "Draw less or in a smaller window or lower the target rate.", "Draw less or in a smaller window."},
    {"present", "Look at vsync and the compositor: a hidden or remote window can hold the swap.",
     "The swap waits for drawing and for the display: draw less or look at vsync and the compositor."},
    {"host-descheduled", "Close other programs or leave a core free for the frame thread.",
     "Close other programs or leave a core free for the frame thread."},
    {"unknown", "Record a trace and look at this frame.", "Record a trace and look at this frame."},
    {"flush", "Flush after each batch of commands.", "Call clFlush once after each batch of commands."},
    {"readback", "Read without blocking and use the newest copy that has finished.",
     "Read without blocking and use the newest copy that has finished."},
    {"host-work", "Move the program's own work off the frame thread.",
     "OpenCL is not the cause: profile the host's code or give --fps if the program is meant to run at a lower rate."},
    {"shared-gpu", "Close the other program or give one of the two another device.",
     "Close the other program or give one of the two another device."},
}};

}  // namespace

std::string_view name(Cause cause) {
  return cause_texts.at(static_cast<std::size_t>(cause)).name;
}

std::string_view advice(Cause cause) {
  return cause_texts.at(static_cast<std::size_t>(cause)).advice;
}

std::string_view advice_for_program(Cause cause) {
  return cause_texts.at(static_cast<std::size_t>(cause)).advice_for_program;
}

std::string_view advice(const FrameRecord& record) {
  if (!record.remedy.empty()) return record.remedy;
  return record.paced ? advice(record.cause) : advice_for_program(record.cause);
}

std::string plain_ms(Milliseconds time) {
  return fmt::format("{:.{}f} ms", time.count(), time.count() < 1.0 ? 2 : time.count() < 100.0 ? 1 : 0);
}

void Verdict::consider(Milliseconds cost, Cause cause, std::string why, std::string remedy) {
  if (cost <= cost_) return;
  cost_ = cost;
  cause_ = cause;
  why_ = std::move(why);
  remedy_ = std::move(remedy);
}

void Verdict::write_to(FrameRecord& record) const {
  const Milliseconds time = record.display_time.value_or(record.frame_time.value_or(record.period));
  const bool convincing = !why_.empty() && cost_ >= convincing_share * (time - record.period);
  record.cause = convincing ? cause_ : Cause::unknown;
  if (convincing) record.remedy = remedy_;
  record.why = fmt::format("The frame took {} against {}: {}{}.", plain_ms(time), plain_ms(record.period),
                           convincing ? why_ : "nothing that was measured explains most of that",
                           record.host_timed ? " (by the host's clock since the driver's timestamps were wrong)" : "");
}

}  // namespace substep
