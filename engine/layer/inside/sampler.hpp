#pragma once

#include <substep/units.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <random>
#include <utility>

namespace substep::layer {

/// Chooses the commands that get an event. Pure.
///
/// An event costs some drivers more than a small kernel does. So each series, which is the commands of one name and
/// size in one queue, earns an event for each millisecond of its own device time, or of its share of the time that
/// passes. A frame of a few commands is then timed whole, and a stream of tiny ones every few milliseconds.
class Sampler {
 public:
  // NVIDIA's driver takes 9 us for an event, which is 0.9% of this.
  static constexpr Milliseconds event_price{1.0};
  // Only a stream of commands that are shorter than this is slowed by events, so those earn less: they then cost 0.2%.
  static constexpr Milliseconds stream_interval{0.05};
  static constexpr double stream_earnings = 0.25;
  // What a series can save up, which lets a short burst after a pause be timed whole.
  static constexpr double most_saved_events = 8.0;

  struct Series {
    double saved_events = most_saved_events;
    std::optional<Instant> last_seen;
    double unasked = 0.0;  ///< Commands since the last one that was asked about.
    bool is_stream = false;
  };

  /// `cost` is the device time that such a command takes, or 0 if that is not known.
  [[nodiscard]] bool should_time(Series& series, Milliseconds cost, Instant now) {
    if (now - count_begun_ > count_length) {
      active_before_ = std::exchange(active_, 0);
      count_begun_ = now;
    }
    if (!series.last_seen || *series.last_seen < count_begun_) ++active_;
    const Milliseconds passed = now - std::exchange(series.last_seen, now).value_or(now);
    const double commands = std::exchange(series.unasked, 0.0) + 1.0;
    const Milliseconds earned = std::max(commands * cost, passed / std::max({active_, active_before_, 1}));
    series.is_stream = earned < commands * stream_interval;
    const double rate = (series.is_stream ? stream_earnings : 1.0) / event_price.count();
    series.saved_events = std::min(series.saved_events + rate * earned.count(), most_saved_events);
    if (series.saved_events < 1.0) return false;
    // With a fixed price, a loop whose launches differ by their place in it could have the same one timed each turn.
    series.saved_events -= cost >= event_price ? 1.0 : std::uniform_real_distribution(0.5, 1.5)(random_);
    return true;
  }

 private:
  // Series are counted over this long, which holds a whole frame of most programs.
  static constexpr Milliseconds count_length{100.0};

  Instant count_begun_;
  int active_ = 0;
  int active_before_ = 0;
  std::minstd_rand random_{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp): it only has to be out of step with a loop.
};

}  // namespace substep::layer
