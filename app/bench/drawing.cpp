// Whole frames of a tone_mapped state, overlay included, from their start until the device has drawn them.

#include "base/statistics.hpp"
#include "bench/bench.hpp"
#include "common/scene_setup.hpp"
#include "run/frame_loop.hpp"
#include "trial.hpp"

#include <cmath>

namespace substep::app {
namespace {

sim::Scene display_colour(const Compute& compute, const char* name, std::optional<std::uint64_t> count, double time) {
  sim::Scene scene = set_up_scene({.scene = name, .particles = count, .assignments = {"camera.spin=20"}});
  validation::Trial trial(compute, scene);
  trial.run_until(time);
  scene.resumed = std::make_shared<sim::SavedState>(trial.state());
  return scene;
}

// One step a frame at most, so that every run shows the same state.
std::vector<double> draw_times(Bench& bench, const sim::Scene& scene, render::Quality quality, render::Method method) {
  RunCommand command = bench.run_command();
  command.quality = quality;
  command.steps_per_frame = 1;
  command.seconds = bench.command().seconds / 3;
  std::vector<double> times;
  FrameLoop(bench.graphics(), scene, command,
            {.on_frame = [&](const FrameRecord& record) { times.push_back(record.draw.count()); }, .method = method})
      .run();
  return times;
}

}  // namespace

void bench_drawing(Bench& bench, const Report& report) {
  const Graphics& graphics = bench.graphics();
  const bool gpu = graphics.interop.compute().device().kind == DeviceKind::gpu;
  const render::Method usual = render::method_for(graphics.surface->gl(), graphics.interop.software_gl());
  for (const auto& [name, time] :
       {std::pair("galaxy", 0.0), {"hourglass", 0.5}, {"ball-pit", 1.0}, {"dam-break", 0.6}}) {
    const sim::Scene scene =
        display_colour(graphics.interop.compute(), name, gpu ? std::optional(1'048'576) : std::nullopt, time);
    for (const render::Quality quality : {render::Quality::low, render::Quality::medium, render::Quality::high}) {
      const std::vector<double> times = draw_times(bench, scene, quality, usual);
      const double median = percentile(times, 0.5);
      const bool compared = usual.compute && quality == render::Quality::high;
      const double rasterised = compared ? percentile(draw_times(bench, scene, quality, {}), 0.5) : std::nan("");
      report({{"scene", name},
              {"particles", static_cast<double>(scene.given_count().value_or(0))},
              {"quality", std::string(render::name(quality))},
              {"draw_ms", median},
              {"p90_ms", percentile(times, 0.9)},
              {"opengl_3_3_ms", rasterised},
              {"ratio", rasterised / median}});
    }
  }
}

}  // namespace substep::app
