#pragma once

// Tells from a header which tool wrote a table of frames, and where its columns are.

#include "io/table_text.hpp"

#include <array>

namespace substep::app {

enum Column : std::size_t {
  frame_ms,
  time_s,
  steps_done,
  target_ms,
  budget_ms,
  sim_ms,
  draw_ms,
  present_ms,
  draw_wait_cell,
  handoff_cell,
  enqueue_cell,
  wait_cell,
  held_cell,
  latency_ms,
  display_ms,
  to_screen_ms,
  animation_error_ms,
  shown_time,
  shown_step,
  cause_name,
  clock_name,
  mark_text,
  why_text,
  commands_text,
  application,
  process,
  swap_chain,
  fps,
  elapsed,
  column_count
};

enum class Dialect {
  substep,     ///< Our own columns, or some of them.
  presentmon,  ///< PresentMon's, which other tools write too.
  mangohud,
  frame_times,  ///< A column of durations, under another name or none.
  timestamps,   ///< A column of the moments at which frames began, as FRAPS writes.
};

struct CaptureColumns {
  Dialect dialect = Dialect::substep;
  std::string tool = "unknown";  ///< Named only where the header leaves no doubt.
  std::vector<std::string> names;
  std::array<std::optional<std::size_t>, column_count> columns;
  std::optional<double> ms_per_unit = 1.0;  ///< Of the column at frame_ms. Empty if its name gives no unit.
};

/// Empty unless `cells` are the header of a table of frames.
[[nodiscard]] std::optional<CaptureColumns> capture_columns_of(const sim::Cells& cells);
/// Whether they could be the header of a table of rates, such as FRAPS writes beside its frame times.
[[nodiscard]] bool names_frame_rates(const sim::Cells& cells);

}  // namespace substep::app
