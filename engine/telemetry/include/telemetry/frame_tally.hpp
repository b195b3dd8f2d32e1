#pragma once

#include "telemetry/play_speed.hpp"

#include <substep/telemetry.hpp>

#include <random>
#include <vector>

namespace substep {

/// Sums frame records up in bounded memory. Percentiles are exact up to a million frames, and sampled beyond.
class FrameTally {
 public:
  // Left out of the figures: kernels compile, the cost model learns, and the GPU raises its clocks.
  static constexpr Seconds warm_up{1.0};
  // A shorter run would have too few frames left, so all of it counts.
  static constexpr Seconds shortest_warm_run{1.25};

  void add(const FrameRecord& record);
  [[nodiscard]] PacingSummary summary() const;

 private:
  class Series {
   public:
    void add(Milliseconds time);
    [[nodiscard]] std::optional<Percentiles> percentiles() const;
    [[nodiscard]] std::optional<Hertz> rate() const;

   private:
    std::vector<double> samples_;
    std::uint64_t count_ = 0;
    Milliseconds sum_{};
    Milliseconds max_{};
    std::mt19937_64 random_{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same run gives the same summary.
  };

  struct Totals {
    void add(const FrameRecord& record);

    PacingSummary counts;
    Series frame_times;
    Series latencies;
    Series animation_errors;
    Series times_to_screen;
    PlaySpeed speed;
  };

  std::uint64_t frames_ = 0;
  std::uint64_t fresh_frames_ = 0;
  Totals whole_;
  bool short_run_ = true;  ///< Too short to leave its start out. `whole_` is kept only until then.
  Totals warm_;
};

}  // namespace substep
