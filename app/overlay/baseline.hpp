#pragma once

#include "run/notices.hpp"

#include <optional>
#include <utility>

namespace substep::app {

struct OverlayView;

/// Figures that the user has pinned, to see what a change does to them.
class Baseline {
 public:
  /// What the latest frames came to.
  struct Figures {
    double steps_per_second = 0.0;
    std::optional<Milliseconds> latency;
    double late_share = 0.0;
  };

  /// Takes the present figures and settings. Returns what to tell the user.
  [[nodiscard]] Notice pin(const OverlayView& view);
  void clear() { pinned_.reset(); }
  [[nodiscard]] bool pinned() const { return pinned_.has_value(); }

  /// The present figures beside the pinned ones, and the settings that differ. Returns whether to pin again.
  [[nodiscard]] bool draw(const OverlayView& view);

 private:
  using Settings = std::vector<std::pair<std::string, std::string>>;

  [[nodiscard]] static Settings settings_in(const OverlayView& view);
  void refresh(const OverlayView& view);

  std::optional<Figures> pinned_;
  Settings pinned_settings_;
  std::optional<Figures> now_;  ///< Empty while paused.
  std::string changes_;
  Instant refreshed_;
};

}  // namespace substep::app
