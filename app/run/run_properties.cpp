#include "run/recording.hpp"

#include "common/local_time.hpp"

#include <fmt/chrono.h>

namespace substep::app {

Properties describe_run(const World& world, const Interop& interop, render::Size size) {
  const DeviceInfo& device = interop.compute().device();
  const PacingSettings& settings = world.pacer().settings();
  const sim::Scene& scene = world.simulation().scene();
  Properties properties{
      {"substep", SUBSTEP_VERSION},
      {"started", fmt::format("{:%Y-%m-%dT%H:%M:%S%z}", local_time_now())},
      {"device", device.name},
      {"driver", device.platform + " " + device.driver},
      {"renderer", interop.gl_renderer()},
      {"gl_driver", interop.gl_version()},
      {"scene", scene.name},
      {"particles", std::to_string(world.simulation().count())},
      {"size", fmt::format("{}x{}", size.width, size.height)},
      {"handoff", std::string(name(world.handoff().path()))},
      {"loop", std::string(name(settings.loop))},
      {"pacing", std::string(name(settings.pacing))},
      {"fps", fmt::format("{:g}", settings.target_rate().value)},
      {"vsync", settings.vsync ? "on" : "off"},
      {"budget_ms", settings.budget ? fmt::format("{:g}", settings.budget->count()) : "auto"},
      {"steps_per_frame", settings.steps_per_frame ? std::to_string(*settings.steps_per_frame) : "none"},
  };
  for (const sim::ParameterSpec& spec : scene.parameters.all())
    properties.emplace_back("scene." + spec.key, spec.text());
  return properties;
}

}  // namespace substep::app
