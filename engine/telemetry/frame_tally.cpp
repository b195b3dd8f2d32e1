#include "telemetry/frame_tally.hpp"

#include "base/statistics.hpp"

#include <algorithm>

namespace substep {
namespace {

// 8 MB for each series, and over four hours at 60 Hz. Beyond that, a random sample of this size stands for all.
constexpr std::size_t most_tallied = 1'000'000;

}  // namespace

void FrameTally::Series::add(Milliseconds time) {
  ++count_;
  sum_ += time;
  max_ = std::max(max_, time);
  if (samples_.size() < most_tallied) {
    samples_.push_back(time.count());
  } else if (const std::uint64_t place = random_() % count_; place < most_tallied) {
    samples_[place] = time.count();
  }
}

std::optional<Percentiles> FrameTally::Series::percentiles() const {
  std::optional<Percentiles> result = percentiles_of(samples_);
  if (result) result->max = max_;
  return result;
}

std::optional<Hertz> FrameTally::Series::rate() const {
  if (sum_ <= Milliseconds{}) return std::nullopt;
  return Hertz{static_cast<double>(count_) / Seconds(sum_).count()};
}

void FrameTally::Totals::add(const FrameRecord& record) {
  ++counts.judged_frames;
  if (!record.fresh) ++counts.stale_frames;
  if (record.late()) ++counts.late_frames;
  if (record.frame_time) frame_times.add(*record.frame_time);
  if (record.latency) latencies.add(*record.latency);
  if (record.animation_error) animation_errors.add(std::chrono::abs(*record.animation_error));
  if (record.to_screen) times_to_screen.add(*record.to_screen);
  if (record.shown_time) speed.add(*record.shown_time, record.animation_error ? record.frame_time : std::nullopt);
}

void FrameTally::add(const FrameRecord& record) {
  ++frames_;
  if (record.fresh) ++fresh_frames_;
  if (record.time > warm_up) warm_.add(record);
  short_run_ = record.time <= shortest_warm_run;
  if (short_run_) whole_.add(record);
}

PacingSummary FrameTally::summary() const {
  const Totals& judged = short_run_ ? whole_ : warm_;
  PacingSummary summary = judged.counts;
  summary.frames = frames_;
  summary.fresh_frames = fresh_frames_;
  summary.rate = judged.frame_times.rate();
  summary.frame_time = judged.frame_times.percentiles();
  summary.latency = judged.latencies.percentiles();
  summary.animation_error = judged.animation_errors.percentiles();
  summary.to_screen = judged.times_to_screen.percentiles();
  summary.real_time_ratio = judged.speed.ratio();
  if (summary.rate) summary.low_1_percent = Hertz{1000.0 / summary.frame_time->p99.count()};
  return summary;
}

}  // namespace substep
