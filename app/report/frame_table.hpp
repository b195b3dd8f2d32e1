#pragma once

#include "telemetry/command_totals.hpp"

#include <substep/capture.hpp>

#include <cmath>
#include <deque>

namespace substep::app {

/// One row of a capture, kept small. Times are in ms, and NaN where the file gives none.
struct TableFrame {
  static constexpr float unknown = NAN;

  double time_s = 0.0;
  double frame_ms = std::nan("");
  double steps = std::nan("");
  double shown_time = std::nan("");
  float target_ms = unknown;
  float budget_ms = unknown;
  float sim_ms = unknown;
  float draw_ms = unknown;
  float present_ms = unknown;
  float latency_ms = unknown;
  float display_ms = unknown;
  float to_screen_ms = unknown;
  float animation_error_ms = unknown;
  Cause cause = Cause::none;
  bool fresh = false;
  bool host_timed = false;

  /// A frame that was late when it was recorded stays so, however its time was rounded since.
  [[nodiscard]] bool late() const { return cause != Cause::none || seen_ms() > 1.2 * static_cast<double>(target_ms); }
  /// From the frame before to this one: on the screen where that is known, and otherwise between their presents.
  [[nodiscard]] double seen_ms() const { return std::isnan(display_ms) ? frame_ms : static_cast<double>(display_ms); }
};

/// Something said about one frame.
struct Remark {
  double time_s = 0.0;
  double frame_ms = 0.0;
  Cause cause = Cause::none;
  std::string text;
};

struct RateFigures {
  Hertz mean;
  Hertz low_1_percent;
};

/// The frames of one program, from any of the tools whose files we read.
struct FrameTable {
  std::string path;
  std::string tool;  ///< substep, presentmon, mangohud, fraps, capframex or unknown.
  Properties properties;
  std::deque<TableFrame> frames;  ///< At least one, in order of time.
  bool shows_steps = false;       ///< Whether `fresh` is known.
  std::vector<Remark> longest;    ///< The few longest frames, longest first.
  std::vector<Remark> marks;      ///< The first few hundred.
  std::vector<CommandTotals> commands;
  std::vector<std::string> notes;         ///< What a reader of the figures should know.
  std::optional<RateFigures> on_display;  ///< Where another tool's capture has display times beside its presents.

  /// Adds it to `longest` if it is among them.
  void keep_if_long(const TableFrame& frame, std::string_view why);
  [[nodiscard]] std::optional<std::string> property(std::string_view key) const {
    const auto found =
        std::find_if(properties.begin(), properties.end(), [&](const auto& p) { return p.first == key; });
    return found != properties.end() ? std::optional(found->second) : std::nullopt;
  }
};

/// Reads a capture, as docs/formats.md describes. `rate` is the target of frames that give none.
/// Throws InputError with the file and line.
[[nodiscard]] FrameTable read_frame_table(const std::string& path, std::optional<Hertz> rate);

/// Throws InputError unless `format` is one that export_frames knows.
void check_export_format(const std::string& format);
void export_frames(const FrameTable& table, const std::string& format, const std::string& path);

}  // namespace substep::app
