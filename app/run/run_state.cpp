#include "run/run_state.hpp"

#include "scene/common_settings.hpp"
#include "telemetry/shared_gpu_marks.hpp"

#include <algorithm>
#include <utility>

namespace substep::app {

RunState::RunState(Graphics& graphics, const sim::Scene& scene, RunCommand options, RunHooks hooks)
    : surface(hooks.surface != nullptr ? *hooks.surface : *graphics.surface),
      interop(graphics.interop),
      command(std::move(options)),
      method(hooks.method.value_or(render::method_for(surface.gl(), interop.software_gl()))),
      on_frame(std::move(hooks.on_frame)),
      viewer(surface.gl(), method, interop.software_gl() ? render::Quality::low : render::Quality::high,
             camera_for(scene.parameters)),
      input(surface),
      recording(notices, command.capture_seconds),
      display(surface, command, interop.software_gl()),
      simulation(interop, scene, interop.choose(command.handoff), pacer_options(scene), std::move(hooks.wrapper)),
      loader(interop.compute(), std::move(hooks.watch)),
      saves(simulation, notices, command.scene),
      measurements(simulation, notices, command.scene),
      video(surface, method, command.rate, simulation, notices),
      limits(command, surface, simulation, video),
      reports(notices) {
  viewer.governor().pin(command.quality);
}

Pacing RunState::pacing_for(const sim::Scene& scene) const {
  return command.pacing.value_or(scene.parameters.as<sim::RunSettings>().pacing);
}

PacerOptions RunState::pacer_options(const sim::Scene& scene) {
  PacingSettings settings{.rate = display.first_rate(),
                          .budget = command.budget,
                          .pacing = pacing_for(scene),
                          .loop = command.loop,
                          .steps_per_frame = command.steps_per_frame,
                          .speed = scene.parameters.as<sim::RunSettings>().speed,
                          .drawing = interop.drawing_device(),
                          .smooth = command.smooth};
  display.apply_vsync(settings);
  return {.settings = settings, .on_frame = [this](const FrameRecord& record) { on_record(record); }};
}

void RunState::configure_pacer(PacingSettings settings) {
  settings.last_step = saves.next_stop();
  const auto stop_by = [&](std::uint64_t step) {
    settings.last_step = std::min(step, settings.last_step.value_or(step));
  };
  if (const std::optional<std::uint64_t> last = limits.last_step()) stop_by(*last);
  if (const std::optional<std::uint64_t> row = measurements.next_stop()) stop_by(*row);
  if (const Video* current = video.current()) stop_by(current->next_stop(simulation.pacer().status().generation));
  simulation.pacer().configure(settings);
}

void RunState::on_record(const FrameRecord& record) {
  recording.add(record);
  gpu_shared = gpu_shared_after(record.mark).value_or(gpu_shared);
  // The search for the display's refreshes fills the queue of images, and some drivers then wait for the display on the
  // GPU. That would pass for slow drawing, as would a video's frames, and lower the quality.
  if (video.current() == nullptr && simulation.pacer().status().sync != DisplaySync::seeking)
    viewer.governor().observe(record.draw, record.period, simulation.count());
  if (on_frame) on_frame(record);
}

}  // namespace substep::app
