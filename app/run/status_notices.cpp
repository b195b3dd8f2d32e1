#include "run/status_notices.hpp"

#include "base/text.hpp"
#include "scene/common_settings.hpp"

#include <fmt/format.h>

#include <cmath>

namespace substep::app {
namespace {

// The Pacer lowers its rate to a half or less, so this allows only for rounding.
constexpr double full_rate_share = 0.99;
// A monitor states its rate to the nearest hertz, so a target that moves by less than this has not been snapped.
constexpr double least_snap_share = 0.03;

std::string slow_drawing_notice(const RunState& run, const PacerStatus& status) {
  if (run.video.current() != nullptr || status.paced_rate.value > full_rate_share * status.target_rate.value) return "";
  return fmt::format("drawing alone cannot keep {:.3g} Hz, so frames are paced at {:.3g} Hz", status.target_rate.value,
                     status.paced_rate.value);
}

std::string snapped_rate_notice(const RunState& run, const PacerStatus& status) {
  const Hertz asked = run.simulation.pacer().settings().rate;
  const bool snapped = std::abs(status.target_rate.value / asked.value - 1.0) > least_snap_share;
  if (!status.refresh_rate || !snapped || run.command.rate != asked) return "";
  return fmt::format("with vsync on a {:.3g} Hz display, {:g} Hz becomes {:.3g} Hz; --vsync off keeps it",
                     status.refresh_rate->value, asked.value, status.target_rate.value);
}

// The shortfall was measured against the scene's own speed, and says nothing of another.
std::string slow_device_notice(const PacedSimulation& simulation) {
  const PacingSettings& settings = simulation.pacer().settings();
  const bool at_scenes_speed = settings.pacing == Pacing::realtime &&
                               settings.speed == simulation.scene().parameters.as<sim::RunSettings>().speed;
  return at_scenes_speed ? simulation.speed_shortfall().value_or("") : "";
}

std::string thinning_notice(std::size_t stride) {
  return stride == 1 ? "" : fmt::format("drawing 1 particle in {}, to keep the frame rate", stride);
}

}  // namespace

void update_status_notices(RunState& run) {
  const PacerStatus status = run.simulation.pacer().status();
  Notices& notices = run.notices;
  notices.set_condition("rate", slow_drawing_notice(run, status));
  notices.set_condition("shared",
                        run.gpu_shared ? "another program is using the GPU, so steps and drawing are slower" : "");
  notices.set_condition("snap", snapped_rate_notice(run, status));
  notices.set_condition("speed", slow_device_notice(run.simulation));
  notices.set_condition("solver", join(run.simulation.shortcomings(), "\n"));
  notices.set_condition("detail", thinning_notice(run.viewer.governor().detail().stride));
  notices.set_condition("clock",
                        status.host_timed ? "the driver's timestamps are unusable; pacing on the host clock" : "");
  const bool started_by_key = run.video.current() != nullptr && !run.video.from_command_line();
  notices.set_activity("video", started_by_key ? "making a video; M ends it" : "");
  notices.set_activity("loading", run.loader.busy() ? "preparing the scene" : "");
}

}  // namespace substep::app
