#pragma once

#include <substep/units.hpp>

#include <atomic>
#include <cstdint>

namespace substep::layer {

/// A reading of the processor's own counter. It takes a third as long as the clock's, and does not hold up the
/// instructions around it.
using Ticks = std::uint64_t;

/// Lets a stream of tiny launches of one kernel pass the Tracker for a moment, with no lock and no clock. They are
/// only counted, with their time in the driver. Any thread may pass; the Tracker opens it and takes the sums.
class Shortcut {
 public:
  struct Passed {
    std::uint64_t launches = 0;
    Ticks in_calls = 0;
  };

  [[nodiscard]] bool is_open(Ticks now) const {
    return now < until_.load(std::memory_order_relaxed) &&
           (passed_.load(std::memory_order_relaxed) & count_mask) < allowed_.load(std::memory_order_relaxed);
  }

  void add(Ticks begun, Ticks returned) {
    // Two cores' counters can differ a little.
    passed_.fetch_add((returned > begun ? returned - begun : 0) << count_bits | 1U, std::memory_order_relaxed);
  }

  void open(std::uint64_t launches, Ticks until) {
    allowed_.store(launches, std::memory_order_relaxed);
    until_.store(until, std::memory_order_relaxed);
  }

  /// What has passed since the last call, which then counts against what is allowed.
  [[nodiscard]] Passed take() {
    if (passed_.load(std::memory_order_relaxed) == 0) return {};
    const std::uint64_t sums = passed_.exchange(0, std::memory_order_relaxed);
    const std::uint64_t launches = sums & count_mask;
    const std::uint64_t allowed = allowed_.load(std::memory_order_relaxed);
    allowed_.store(allowed > launches ? allowed - launches : 0, std::memory_order_relaxed);
    return {launches, sums >> count_bits};
  }

 private:
  // The count and the ticks share a word, so that a launch needs one atomic operation. The rest holds hours of ticks.
  static constexpr unsigned count_bits = 16;
  static constexpr std::uint64_t count_mask = (std::uint64_t{1} << count_bits) - 1;

  std::atomic<std::uint64_t> passed_{0};
  std::atomic<std::uint64_t> allowed_{0};
  std::atomic<Ticks> until_{0};
};

/// Learns how long a tick is, from readings of the counter and the clock together.
class TickRate {
 public:
  void add(Ticks ticks, Instant now) {
    if (now - last_time_ < least_measured_time) return;
    if (last_ticks_ != 0 && ticks > last_ticks_) tick_ = (now - last_time_) / static_cast<double>(ticks - last_ticks_);
    last_ticks_ = ticks;
    last_time_ = now;
  }

  [[nodiscard]] bool is_known() const { return tick_ > Milliseconds{}; }
  [[nodiscard]] Milliseconds time_of(Ticks ticks) const { return tick_ * static_cast<double>(ticks); }
  [[nodiscard]] Ticks ticks_in(Milliseconds time) const { return static_cast<Ticks>(time / tick_); }

 private:
  // The two readings are microseconds apart at worst, which is then nothing.
  static constexpr Milliseconds least_measured_time{20.0};

  Ticks last_ticks_ = 0;
  Instant last_time_;
  Milliseconds tick_{};
};

}  // namespace substep::layer
