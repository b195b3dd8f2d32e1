#include "common/local_time.hpp"
#include "run/run_state.hpp"
#include "telemetry/shared_gpu_marks.hpp"

#include <fmt/format.h>

namespace substep::app {

Properties RunState::properties() const {
  const render::Size size = surface.size();
  const DeviceInfo& device = interop.compute().device();
  const PacingSettings& settings = simulation.pacer().settings();
  const sim::Scene& scene = simulation.scene();
  Properties properties{
      {"substep", SUBSTEP_VERSION},
      {"started", iso_time(local_time_now())},
      {"device", device.name},
      {"driver", device.platform + " " + device.driver},
      {"renderer", interop.gl_renderer()},
      {"gl_driver", interop.gl_version()},
      {"scene", scene.name},
      {"particles", std::to_string(simulation.count())},
      {"size", fmt::format("{}x{}", size.width, size.height)},
      {"handoff", std::string(name(simulation.handoff().path()))},
      {"loop", std::string(name(settings.loop))},
      {"pacing", std::string(name(settings.pacing))},
      {"fps", fmt::format("{:g}", settings.target_rate().value)},
      {"vsync", settings.vsync ? "on" : "off"},
      {"budget_ms", settings.budget ? fmt::format("{:g}", settings.budget->count()) : "auto"},
      {"steps_per_frame", settings.steps_per_frame ? std::to_string(*settings.steps_per_frame) : "none"},
  };
  for (const sim::ParameterSpec& spec : scene.parameters.all())
    properties.emplace_back("scene." + spec.key, spec.text());
  const std::optional<render::Quality> quality = viewer.governor().pinned();
  properties.emplace_back("quality", quality ? render::name(*quality) : "auto");
  properties.emplace_back("smooth", settings.smooth ? "on" : "off");
  if (gpu_shared) properties.emplace_back(gpu_shared_property, "yes");
  return properties;
}

}  // namespace substep::app
