#include "telemetry/frame_tally.hpp"

#include "telemetry/statistics.hpp"

#include <algorithm>

namespace substep {
namespace {

constexpr Seconds warm_up{1.0};
constexpr std::size_t most_samples = 1'000'000;

}  // namespace

void FrameTally::Series::add(Milliseconds time) {
  ++count_;
  sum_ += time;
  max_ = std::max(max_, time);
  if (samples_.size() < most_samples) {
    samples_.push_back(time.count());
  } else if (const std::uint64_t place = random_() % count_; place < most_samples) {
    samples_[place] = time.count();
  }
}

std::optional<Percentiles> FrameTally::Series::percentiles() const {
  if (samples_.empty()) return std::nullopt;
  return Percentiles{
      .p50 = Milliseconds{percentile(samples_, 0.5)}, .p99 = Milliseconds{percentile(samples_, 0.99)}, .max = max_};
}

std::optional<Hertz> FrameTally::Series::rate() const {
  if (sum_ <= Milliseconds{}) return std::nullopt;
  return Hertz{static_cast<double>(count_) / Seconds(sum_).count()};
}

void FrameTally::add(const FrameRecord& record) {
  if (!warm_ && record.time > warm_up) {
    counts_ = {.frames = counts_.frames, .fresh_frames = counts_.fresh_frames};
    frame_times_ = latencies_ = {};
    warm_ = true;
  }
  ++counts_.frames;
  ++counts_.judged_frames;
  ++(record.fresh ? counts_.fresh_frames : counts_.stale_frames);
  if (record.late()) ++counts_.late_frames;
  if (record.frame_time) frame_times_.add(*record.frame_time);
  if (record.latency) latencies_.add(*record.latency);
}

PacingSummary FrameTally::summary() const {
  PacingSummary summary = counts_;
  summary.rate = frame_times_.rate();
  summary.frame_time = frame_times_.percentiles();
  summary.latency = latencies_.percentiles();
  if (summary.rate) summary.low_1_percent = Hertz{1000.0 / summary.frame_time->p99.count()};
  return summary;
}

}  // namespace substep
