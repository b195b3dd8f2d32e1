#pragma once

#include "telemetry/command_totals.hpp"

#include <substep/capture.hpp>

#include <cmath>
#include <deque>
#include <map>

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
  float draw_wait_ms = unknown;
  float handoff_ms = unknown;
  float enqueue_ms = unknown;
  float wait_ms = unknown;
  float held_ms = unknown;
  float latency_ms = unknown;
  float display_ms = unknown;
  float to_screen_ms = unknown;
  float animation_error_ms = unknown;
  Cause cause = Cause::none;
  bool fresh = false;
  bool host_timed = false;
  bool gpu_shared = false;  ///< Another program was using the GPU.

  /// A frame that was late when it was recorded stays so, however its time was rounded since.
  [[nodiscard]] bool late() const { return cause != Cause::none || seen_ms() > 1.2 * static_cast<double>(target_ms); }
  /// From the frame before to this one: on the screen where that is known, and otherwise between their presents.
  [[nodiscard]] double seen_ms() const { return std::isnan(display_ms) ? frame_ms : static_cast<double>(display_ms); }
  /// How much longer than its target a late frame took.
  [[nodiscard]] Milliseconds lost() const {
    return Milliseconds{late() ? std::fmax(seen_ms() - static_cast<double>(target_ms), 0.0) : 0.0};
  }
};

/// Something said about one frame.
struct Remark {
  double time_s = 0.0;
  double frame_ms = 0.0;
  Cause cause = Cause::none;
  std::string text;
};

/// The sentences of the frames that were late for one cause. Where they are many, an even sample of them.
struct Explanations {
  /// About 400 kB of text, which a page can carry for each of several causes.
  static constexpr std::size_t most_kept = 2048;

  void add(const TableFrame& frame, std::string_view why);

  std::vector<Remark> kept;
  std::size_t seen = 0;
  std::size_t stride = 1;  ///< One in this many is kept.
};

/// Frames that follow one another in a FrameTable.
struct FrameRange {
  using Iterator = std::deque<TableFrame>::const_iterator;
  Iterator first;
  Iterator last;

  [[nodiscard]] Iterator begin() const { return first; }
  [[nodiscard]] Iterator end() const { return last; }
  [[nodiscard]] bool empty() const { return first == last; }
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
  std::vector<Remark> marks;      ///< In order of time.
  std::map<Cause, Explanations> explanations;
  bool recorded = false;  ///< It is of a program with a loop of its own, and not of a Pacer's.
  std::vector<CommandTotals> commands;
  std::vector<std::string> notes;         ///< What a reader of the figures should know.
  std::optional<RateFigures> on_display;  ///< Where another tool's capture has display times beside its presents.

  /// Adds it to `longest` if it is among them.
  void keep_if_long(const TableFrame& frame, std::string_view why);
  /// Works out what only the whole of one of Substep's own captures shows: `recorded`, and each frame's `gpu_shared`.
  void finish_own_capture();
  /// The frames presented after `from_s`, up to and including `to_s`.
  [[nodiscard]] FrameRange between(double from_s, double to_s = HUGE_VAL) const;
  [[nodiscard]] bool has_frame_times() const { return !longest.empty(); }
  /// What to try about frames that were late for `cause`, in the terms of the program that made the capture.
  [[nodiscard]] std::string_view advice_on(Cause cause) const {
    return recorded ? advice_for_program(cause) : advice(cause);
  }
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
