#pragma once

// Displays as desktops have them, for the tests and for `substep bench`: a virtual display has no vsync.

#include <substep/units.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

namespace substep::validation {

enum class DisplayKind {
  blocking,      ///< The swap returns at the refresh that shows its image.
  queued_one,    ///< The swap returns at once. With one image pending, the next write to the window waits: Mesa on X11.
  queued_two,    ///< The same with two pending.
  queued_three,  ///< And with three.
  callbacks,     ///< The swap waits until the image before has been shown: Wayland.
  variable,      ///< An image is shown as it arrives, from 48 Hz to the top rate, and the swap waits for that.
  unsynced,      ///< Nothing waits, though vsync was asked for.
};
inline constexpr std::array<std::string_view, 7> display_kind_names{"blocking",  "queued-1", "queued-2", "queued-3",
                                                                    "callbacks", "variable", "unsynced"};

/// Says when each call returns, and keeps the truth of when each image was seen. It knows no clock.
class DisplayModel {
 public:
  struct Image {
    Instant swapped;
    Instant shown;
    Milliseconds period{};  ///< That it was meant to follow the image before by.
  };
  struct Tally {
    double refreshes = 0.0;  ///< That should have shown a new image.
    double missed = 0.0;
    std::vector<double> refreshes_to_screen;  ///< From each swap.
  };

  DisplayModel(DisplayKind kind, Hertz rate, Instant refresh) : kind_(kind), rate_(rate), origin_(refresh) {}

  /// The rate as GLFW gives it: a whole number.
  [[nodiscard]] Hertz stated_rate() const { return {std::round(rate_.value)}; }
  [[nodiscard]] Instant last_refresh(Instant now) const {
    return origin_ + std::floor((now - origin_) / rate_.period()) * rate_.period();
  }
  /// The window moves to another monitor.
  void change_rate(Hertz rate, Instant now) {
    settle();
    rate_ = rate;
    origin_ = now;
  }

  /// Returns when the swap does. `finished` says when the image's drawing did; it is asked as late as can be, but
  /// before the next swap returns.
  [[nodiscard]] Instant swap(Instant called, int interval, std::function<Instant()> finished) {
    settle();
    const bool held = kind_ == DisplayKind::callbacks && interval > 0 && !images_.empty();
    const Instant committed = held ? std::max(called, images_.back().shown) : called;
    unsettled_ = {called, committed, interval, std::move(finished)};
    if (interval == 0 || (kind_ != DisplayKind::blocking && kind_ != DisplayKind::variable)) return committed;
    settle();
    return images_.back().shown;
  }

  /// Returns when the first write to the window after a swap does.
  [[nodiscard]] Instant first_write(Instant called) {
    if (kind_ < DisplayKind::queued_one || kind_ > DisplayKind::queued_three) return called;
    const auto most_pending = static_cast<std::size_t>(kind_) - static_cast<std::size_t>(DisplayKind::blocking);
    if (most_pending == 1) settle();
    const std::size_t swaps = images_.size() + (unsettled_ ? 1 : 0);
    return swaps < most_pending ? called : std::max(called, images_[swaps - most_pending].shown);
  }

  [[nodiscard]] const std::vector<Image>& images() {
    settle();
    return images_;
  }

  /// Of the images from `start` on. Where there are no fixed refreshes, one is missed by half a period's delay.
  [[nodiscard]] Tally tally(Instant start) {
    settle();
    Tally tally;
    for (std::size_t index = 1; index < images_.size(); ++index) {
      const Image& image = images_[index];
      if (image.swapped < start) continue;
      const double periods = std::max(std::round((image.shown - images_[index - 1].shown) / image.period + 0.01), 1.0);
      tally.refreshes += periods;
      tally.missed += periods - 1.0;
      tally.refreshes_to_screen.push_back((image.shown - image.swapped) / rate_.period());
    }
    return tally;
  }

 private:
  struct Swap {
    Instant called;
    Instant committed;
    int interval = 1;
    std::function<Instant()> finished;
  };

  void settle() {
    if (!unsettled_) return;
    const Instant ready = std::max(unsettled_->committed, unsettled_->finished());
    const Milliseconds period = std::max(unsettled_->interval, 1) * rate_.period();
    const bool waits = unsettled_->interval > 0 && kind_ != DisplayKind::unsynced;
    images_.push_back({unsettled_->called, waits ? first_chance(ready, period) : ready, period});
    unsettled_.reset();
  }

  [[nodiscard]] Instant first_chance(Instant ready, Milliseconds period) const {
    const Instant before = images_.empty() ? Instant{} : images_.back().shown;
    if (kind_ != DisplayKind::variable) {
      return last_refresh(std::max(ready, before + period - rate_.period() / 2)) + rate_.period();
    }
    // Left too long, it shows the old image again, and a new one must wait for that to end.
    const Milliseconds longest = Hertz{48.0}.period();
    const Instant repeat = before + std::floor((ready - before) / longest) * longest;
    return std::max({ready, before + period, repeat + rate_.period()});
  }

  DisplayKind kind_;
  Hertz rate_;
  Instant origin_;
  std::vector<Image> images_;
  std::optional<Swap> unsettled_;
};

}  // namespace substep::validation
