#pragma once

#include "report/frame_table.hpp"

namespace substep::app {

/// What is wrong with a capture as a whole, and what to do about it.
struct ReportVerdict {
  Cause cause = Cause::none;  ///< `none` when all is well, and `unknown` when the capture cannot tell.
  std::string sentence;       ///< It may quote the capture's own text, control characters included.

  [[nodiscard]] std::string cause_name() const { return std::string(cause == Cause::none ? "none" : name(cause)); }
};

/// `warm` are the frames after the warm-up, and `length` is that of the whole capture.
[[nodiscard]] ReportVerdict verdict_on(const FrameTable& table, const FrameRange& warm, Seconds length);

}  // namespace substep::app
