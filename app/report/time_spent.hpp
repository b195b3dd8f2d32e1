#pragma once

// Where the time of an average frame and of an average late frame went.

#include "common/summary.hpp"
#include "common/table.hpp"
#include "report/frame_table.hpp"

namespace substep::app {

/// One thing that a frame's time goes on.
struct FramePart {
  std::string_view key;
  std::string_view label;
  /// The host's parts follow one another and add up to the frame. The device works at the same time.
  bool on_device = false;
  double (*ms_in)(const TableFrame&) = nullptr;  ///< NaN where it is unknown.
};

/// The parts of this kind of capture's frames, with the host's first.
[[nodiscard]] const std::vector<FramePart>& frame_parts(const FrameTable& table);

struct TimeSpent {
  /// Times are means in ms, and NaN for late frames if there were none.
  struct Line {
    FramePart part;
    double average_ms = 0.0;
    double late_ms = 0.0;
  };
  double average_frame_ms = std::nan("");
  double late_frame_ms = std::nan("");
  std::vector<Line> lines;  ///< Only the parts that the capture has. Another tool's has none.

  /// For people.
  [[nodiscard]] std::vector<Row> rows() const;
};

[[nodiscard]] TimeSpent time_spent_in(const FrameTable& table, const FrameRange& frames);
[[nodiscard]] Json to_json(const TimeSpent& spent);

}  // namespace substep::app
