#pragma once

#include "base/clock.hpp"
#include "display_model.hpp"
#include "gl/gpu_clock.hpp"
#include "surface.hpp"

namespace substep::app {

/// Another surface, with a model of a display in place of its swap.
class ModelledScreen final : public render::Surface {
 public:
  ModelledScreen(render::Surface& surface, validation::DisplayKind kind, Hertz rate)
      : surface_(surface), display_(kind, rate, host_now()), clocks_{GpuClock(gl()), GpuClock(gl())} {}

  [[nodiscard]] GLADloadfunc loader() const override { return surface_.loader(); }
  [[nodiscard]] const Gl& gl() const override { return surface_.gl(); }
  [[nodiscard]] GLuint framebuffer() const override { return surface_.framebuffer(); }
  [[nodiscard]] render::Destination destination() const override { return surface_.destination(); }
  [[nodiscard]] render::Size size() const override { return surface_.size(); }
  [[nodiscard]] float density() const override { return surface_.density(); }
  [[nodiscard]] std::optional<Hertz> refresh_rate() const override { return display_.stated_rate(); }
  void set_swap_interval(int refreshes) override { interval_ = refreshes; }

  // The Presenter writes to the window as soon as the swap has returned, so that wait is made here too.
  void swap() override {
    const Instant called = host_now();
    GpuClock& clock = clocks_.at(swaps_++ % clocks_.size());
    clock.mark();
    gl().Flush();
    const Instant returned =
        display_.swap(called, interval_, [&clock, called] { return clock.passed().value_or(called); });
    sleep_until(display_.first_write(returned));
  }

  [[nodiscard]] validation::DisplayModel& display() { return display_; }

 private:
  render::Surface& surface_;
  validation::DisplayModel display_;
  std::array<GpuClock, 2> clocks_;  ///< The display asks about one image while the next is being swapped.
  std::size_t swaps_ = 0;
  int interval_ = 0;
};

}  // namespace substep::app
