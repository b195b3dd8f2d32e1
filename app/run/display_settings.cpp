#include "run/display_settings.hpp"

#include "view/video.hpp"

#include <utility>

namespace substep::app {
namespace {

// With no monitor to ask: the commonest rate of one.
constexpr Hertz default_rate{60.0};
// Software OpenGL takes its time from the same cores as the steps, and at 60 Hz would leave them little.
constexpr Hertz default_software_rate{30.0};

}  // namespace

DisplaySettings::DisplaySettings(const render::Surface& surface, const RunCommand& command, bool software_gl)
    : surface_(surface),
      vsync_(command.vsync),
      monitor_rate_(surface.refresh_rate()),
      first_rate_(monitor_rate_.value_or(default_rate)),
      rate_follows_monitor_(!command.rate && !software_gl) {
  if (software_gl) first_rate_ = default_software_rate;
  if (command.video) first_rate_ = default_video_rate;
  if (command.rate) first_rate_ = *command.rate;
}

std::optional<Vsync> DisplaySettings::vsync() const {
  return surface_.refresh_rate() ? std::optional(vsync_) : std::nullopt;
}

void DisplaySettings::apply_vsync(PacingSettings& settings) const {
  settings.vsync = vsync_ == Vsync::off ? std::nullopt : surface_.refresh_rate();
  settings.variable_refresh = vsync_ == Vsync::variable;
}

void DisplaySettings::follow_monitor(Pacer& pacer) {
  const std::optional<Hertz> now = surface_.refresh_rate();
  if (!now || now == monitor_rate_) return;
  PacingSettings settings = pacer.settings();
  const Hertz before = std::exchange(monitor_rate_, now).value_or(default_rate);
  if (rate_follows_monitor_ && settings.rate == before) settings.rate = *now;
  pacer.configure(settings);
}

}  // namespace substep::app
