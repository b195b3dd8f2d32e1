#pragma once

// Gathers the frames of a capture that another tool wrote, and works out what its numbers are.

#include "report/capture_columns.hpp"
#include "report/frame_table.hpp"

#include <map>

namespace substep::app {

/// The numbers of one row, as the file has them. NaN where it has none.
struct ForeignRow {
  double time = std::nan("");  ///< A duration or a timestamp.
  double display_ms = std::nan("");
  double fps = std::nan("");
  double elapsed = std::nan("");        ///< In any unit.
  double time_of_day_s = std::nan("");  ///< From a cell like 09:00:01.
};

class ForeignFrames {
 public:
  /// `rate` is the frames' target.
  ForeignFrames(CaptureColumns format, std::optional<Hertz> rate) : format_(std::move(format)), rate_(rate) {}

  /// `stream_key` tells a swap chain from the others. Throws InputError past the limit on those.
  void add(const ForeignRow& row, const std::string& stream_key, std::string_view program);
  /// Puts the longest stream into `table`, with notes. Throws InputError if the rows are samples, or their unit is in
  /// doubt.
  void move_into(FrameTable& table);

 private:
  struct Stream {
    std::string program;
    std::deque<TableFrame> frames;
    std::vector<double> display_ms;
  };
  /// The least and the most of a column.
  struct Span {
    double least = HUGE_VAL;
    double most = -HUGE_VAL;

    void add(double value);
    [[nodiscard]] double length() const { return std::max(most - least, 0.0); }
  };

  void turn_timestamps_into_durations(FrameTable& table) const;
  [[nodiscard]] double ms_per_unit(FrameTable& table) const;
  void check_for_samples(FrameTable& table) const;

  CaptureColumns format_;
  std::optional<Hertz> rate_;
  std::map<std::string, Stream> streams_;
  std::vector<double> rate_times_duration_;  ///< For the first rows that have both.
  Span elapsed_;
  Span time_of_day_;
};

/// Reads the JSON that CapFrameX saves. Throws InputError if it is other JSON, or damaged.
[[nodiscard]] FrameTable read_capframex(std::string_view text, std::optional<Hertz> rate);

}  // namespace substep::app
