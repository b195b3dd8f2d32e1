#pragma once

#include "commands.hpp"
#include "surface.hpp"

#include <substep/pacer.hpp>

namespace substep::app {

/// The pacing settings that depend on the monitor: the target rate, unless the user has given one, and vsync.
class DisplaySettings {
 public:
  DisplaySettings(const render::Surface& surface, const RunCommand& command, bool software_gl);

  /// The target rate to start with.
  [[nodiscard]] Hertz first_rate() const { return first_rate_; }
  /// Empty where the display has none.
  [[nodiscard]] std::optional<Vsync> vsync() const;
  void set_vsync(Vsync mode) { vsync_ = mode; }
  /// Fills in the vsync fields, for the monitor that the window is on now.
  void apply_vsync(PacingSettings& settings) const;
  /// If the target is the monitor's rate, keeps it so when the window moves to another monitor.
  void follow_monitor(Pacer& pacer);

 private:
  const render::Surface& surface_;
  Vsync vsync_;
  std::optional<Hertz> monitor_rate_;
  Hertz first_rate_;
  bool rate_follows_monitor_;
};

}  // namespace substep::app
