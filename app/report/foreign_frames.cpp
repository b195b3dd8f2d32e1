#include "report/foreign_frames.hpp"

#include "base/statistics.hpp"
#include "base/text.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace substep::app {
namespace {

constexpr std::size_t most_streams = 1000;      // Swap chains in one PresentMon file.
constexpr std::size_t rows_to_tell_unit = 101;  // Enough for a median that no hitch can move.
// Frames that cover less than this share of the time that their file spans are not all of the frames.
constexpr double least_covered_share = 0.8;
// As ms, these are 5,000 and 0.5 frames a second. A typical frame outside them is more likely in another unit.
constexpr double shortest_likely_ms = 0.2;
constexpr double longest_likely_ms = 2000.0;
// Durations that happen to rise throughout this many frames do so in one capture of 40,000.
constexpr std::size_t rising_rows_that_are_timestamps = 8;
// Display times differ from those of presents by a few percent in any capture.
constexpr double other_story_ratio = 1.15;

std::vector<double> durations_in(const FrameTable& table) {
  std::vector<double> times(table.frames.size());
  std::transform(table.frames.begin(), table.frames.end(), times.begin(), [](const auto& f) { return f.frame_ms; });
  return times;
}

std::optional<RateFigures> rates_of(std::vector<double> times_ms) {
  const double sum = std::accumulate(times_ms.begin(), times_ms.end(), 0.0);
  if (!(sum > 0.0)) return std::nullopt;
  const Hertz mean{1000.0 * static_cast<double>(times_ms.size()) / sum};
  return RateFigures{.mean = mean, .low_1_percent = Hertz{1000.0 / percentile(std::move(times_ms), 0.99)}};
}

// Generated frames, dropped ones and a driver that evens out presents all make the two differ.
void compare_with_display(FrameTable& table) {
  const std::optional<RateFigures> presents = rates_of(durations_in(table));
  if (!presents || !table.on_display) return;
  const auto differ = [](Hertz a, Hertz b) {
    return std::max(a.value / b.value, b.value / a.value) > other_story_ratio;
  };
  if (!differ(presents->mean, table.on_display->mean) &&
      !differ(presents->low_1_percent, table.on_display->low_1_percent))
    return;
  table.notes.push_back(
      fmt::format("the figures are of presents, and the display times tell another story: {} fps reached the display, "
                  "with a 1% low of {}",
                  brief(table.on_display->mean.value), brief(table.on_display->low_1_percent.value)));
}

}  // namespace

void ForeignFrames::Span::add(double value) {
  least = std::fmin(least, value);
  most = std::fmax(most, value);
}

void ForeignFrames::add(const ForeignRow& row, const std::string& stream_key, std::string_view program) {
  Stream& stream = streams_[stream_key];
  if (streams_.size() > most_streams) throw InputError(fmt::format("the limit is {} swap chains", most_streams));
  if (row.display_ms > 0.0) stream.display_ms.push_back(row.display_ms);  // A dropped frame has 0.
  if (std::isnan(row.time)) return;
  if (rate_times_duration_.size() < rows_to_tell_unit && row.time > 0.0 && row.fps > 0.0) {
    rate_times_duration_.push_back(row.fps * row.time);
  }
  elapsed_.add(row.elapsed);
  time_of_day_.add(row.time_of_day_s);
  if (stream.frames.empty()) stream.program = program;
  stream.frames.push_back(
      {.frame_ms = row.time, .target_ms = rate_ ? static_cast<float>(rate_->period().count()) : TableFrame::unknown});
}

void ForeignFrames::move_into(FrameTable& table) {
  std::erase_if(streams_, [](const auto& entry) { return entry.second.frames.empty(); });
  if (streams_.empty()) return;
  auto& [key, stream] = *std::max_element(streams_.begin(), streams_.end(), [](const auto& a, const auto& b) {
    return a.second.frames.size() < b.second.frames.size();
  });
  if (!stream.program.empty()) table.properties.emplace_back("application", stream.program);
  if (streams_.size() > 1) {
    table.notes.push_back(
        fmt::format("of {} swap chains, this is the one with the most frames: {}, process and address {}",
                    streams_.size(), excerpt(stream.program), excerpt(key)));
  }
  table.frames = std::move(stream.frames);
  turn_timestamps_into_durations(table);
  if (table.frames.empty()) return;
  const double to_ms = ms_per_unit(table);
  double time = 0.0;
  for (TableFrame& frame : table.frames) {
    frame.frame_ms *= to_ms;
    frame.time_s = time += frame.frame_ms / 1000.0;
    table.keep_if_long(frame, "");
  }
  check_for_samples(table);
  table.on_display = rates_of(std::move(stream.display_ms));
  compare_with_display(table);
}

// A column named "time" may be either, so its values decide.
void ForeignFrames::turn_timestamps_into_durations(FrameTable& table) const {
  std::deque<TableFrame>& frames = table.frames;
  const auto fails_to_rise = [](const TableFrame& a, const TableFrame& b) { return b.frame_ms <= a.frame_ms; };
  const auto falls = [](const TableFrame& a, const TableFrame& b) { return b.frame_ms < a.frame_ms; };
  const bool rising = std::adjacent_find(frames.begin(), frames.end(), fails_to_rise) == frames.end();
  if (format_.tool == "fraps") {
    if (std::adjacent_find(frames.begin(), frames.end(), falls) != frames.end()) {
      throw InputError(
          "FRAPS writes times that rise from row to row, and these do not; if they are durations, name the column "
          "frame_ms");
    }
  } else if (format_.dialect == Dialect::timestamps) {
    const bool moments = rising && frames.size() > 2;
    table.notes.emplace_back(moments ? "the values rise in every row, so they were taken as the moments of frames"
                                     : "the values do not keep rising, so they were taken as the durations of frames");
    if (!moments) return;
  } else {
    const bool unnamed = format_.names.size() == 1 && format_.names.front().empty();
    if (!unnamed || !rising || frames.size() < rising_rows_that_are_timestamps) return;
    throw InputError(
        "the values rise in every row, so they may be moments or durations; head the column time_ms or frame_ms");
  }
  for (std::size_t index = 0; index + 1 < frames.size(); ++index) {
    frames[index].frame_ms = frames[index + 1].frame_ms - frames[index].frame_ms;
  }
  frames.pop_back();
}

double ForeignFrames::ms_per_unit(FrameTable& table) const {
  // MangoHud logged microseconds up to 0.6.8. A rate times its frame time is 1 in s, 1,000 in ms and 1,000,000 in us.
  const bool by_rate = format_.dialect == Dialect::mangohud || !format_.ms_per_unit;
  if (by_rate && !rate_times_duration_.empty()) {
    const double product = percentile(rate_times_duration_, 0.5);
    return product > 30'000.0 ? 1e-3 : product < 30.0 ? 1e3 : 1.0;
  }
  if (format_.ms_per_unit) return *format_.ms_per_unit;
  const char* advice = format_.dialect == Dialect::timestamps
                           ? "name the column time_s, time_ms or time_us"
                           : "name the column frametime_s, frametime_ms or frametime_us";
  const double typical = percentile(durations_in(table), 0.5);
  if (typical < shortest_likely_ms || typical > longest_likely_ms) {
    throw InputError(
        fmt::format("the times have no unit, and a typical frame of {:g} is unlikely in ms; {}", typical, advice));
  }
  table.notes.push_back(fmt::format("the times have no unit, and ms is a guess; if it is wrong, {}", advice));
  return 1.0;
}

void ForeignFrames::check_for_samples(FrameTable& table) const {
  const double covered_s = table.frames.back().time_s;
  if (format_.dialect == Dialect::mangohud && covered_s < least_covered_share * elapsed_.length() / 1e9) {
    table.notes.emplace_back("the rows are samples and not every frame, so lows mean little; log with log_interval=0");
  }
  if (format_.dialect != Dialect::frame_times) return;
  // The clock's unit is not known. Whichever it is, the frames fill the time between the first row and the last.
  const double between_s = covered_s - table.frames.front().time_s;
  const auto filled_in = [&](double units_per_s) {
    const double share = between_s * units_per_s / elapsed_.length();
    return share > least_covered_share / 2 && share < 2 / least_covered_share;
  };
  constexpr std::array<double, 4> units_per_s{1.0, 1e3, 1e6, 1e9};
  const bool by_elapsed =
      elapsed_.length() > covered_s + 1.0 && std::none_of(units_per_s.begin(), units_per_s.end(), filled_in);
  constexpr double half_a_day_s = 43'200.0;  // A longer span is a log that crosses midnight.
  const double day_span_s = time_of_day_.length() < half_a_day_s ? time_of_day_.length() : 0.0;
  if (by_elapsed || covered_s < least_covered_share * (day_span_s - 1.0)) {
    throw InputError(
        fmt::format("the rows are samples and not frames: their {} frame times add up to {:.3g} s, far less than "
                    "the file's own clock shows; record every frame, as PresentMon does",
                    with_commas(table.frames.size()), covered_s));
  }
  if (format_.columns[fps] && elapsed_.length() == 0.0 && day_span_s == 0.0) {
    table.notes.emplace_back(
        "each row was taken as one frame, which is a guess: a log with a rate in it often holds samples");
  }
}

}  // namespace substep::app
