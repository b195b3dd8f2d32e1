#include "run/recorder.hpp"

#include "text/text.hpp"

#include <substep/error.hpp>

#include <fmt/chrono.h>

#include <ctime>

namespace substep::app {
namespace {

std::string unused_name() {
  const std::string stem = fmt::format("substep-{:%Y%m%d-%H%M%S}", fmt::localtime(std::time(nullptr)));
  std::string name = stem + ".csv";
  std::error_code ignored;
  for (int copy = 2; std::filesystem::exists(name, ignored); ++copy) name = fmt::format("{}-{}.csv", stem, copy);
  return name;
}

Capture::Properties describe(const World& world, const Interop& interop, render::Size size) {
  const DeviceInfo& device = interop.compute().device();
  const PacingSettings& settings = world.pacer().settings();
  const sim::Scene& scene = world.simulation().scene();
  Capture::Properties properties{
      {"substep", SUBSTEP_VERSION},
      {"started", fmt::format("{:%Y-%m-%dT%H:%M:%S%z}", fmt::localtime(std::time(nullptr)))},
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

}  // namespace

void Recorder::start(const std::optional<std::string>& path, const World& world, const Interop& interop,
                     render::Size size) {
  capture_ = std::make_unique<Capture>(path ? *path : unused_name(), describe(world, interop, size));
}

std::string Recorder::stop() {
  const std::unique_ptr<Capture> capture = std::move(capture_);
  capture->close();
  if (const auto problem = capture->problem()) throw Error(*problem);
  return fmt::format("saved a capture of {} frames to {}", with_commas(capture->frames()), capture->path().string());
}

}  // namespace substep::app
