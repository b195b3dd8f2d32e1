#include "run/frame_loop.hpp"

#include "base/clock.hpp"
#include "run/between_frames.hpp"
#include "run/scene_change.hpp"
#include "run/status_notices.hpp"

#include <fmt/format.h>

#include <utility>

namespace substep::app {
namespace {

std::optional<WindowCalls> calls_of(render::Surface& surface) {
  if (surface.window() == nullptr && !surface.refresh_rate()) return std::nullopt;
  return WindowCalls{.swap = [&surface] { surface.swap(); },
                     .set_swap_interval = [&surface](int refreshes) { surface.set_swap_interval(refreshes); },
                     .last_refresh = [&surface] { return surface.last_refresh(); }};
}

}  // namespace

FrameLoop::FrameLoop(Graphics& graphics, const sim::Scene& scene, RunCommand command, RunHooks hooks,
                     const Layout& layout)
    : run_(graphics, scene, std::move(command), std::move(hooks)),
      drawer_(run_, layout),
      presenter_(run_.surface.loader(), run_.simulation.pacer(), calls_of(run_.surface)) {
  run_.notices.introduce_scene(start_notices(simulation(), run_.interop.compute().device()));
  PacingSettings settings = run_.simulation.pacer().settings();
  if (run_.command.video) run_.video.start_with_run(*run_.command.video, settings);
  run_.configure_pacer(settings);
  if (!run_.command.rate && !run_.command.video && run_.interop.software_gl()) {
    run_.notices.announce(fmt::format("OpenGL is drawing in software, so the target is {:.4g} Hz; --fps sets another",
                                      settings.target_rate().value));
  }
  if (!run_.surface.size().empty()) drawer_.warm_up();
}

void FrameLoop::run() {
  const RunCommand& command = run_.command;
  if (command.capture || command.trace) run_.recording.start({command.capture, command.trace}, run_.properties());
  const Instant started = host_now();
  run_.limits.start(started);
  run_.input.note_activity(started);
  drawer_.start(started);
  const Seconds cpu_before = process_cpu_time();

  const auto minimised = [this] { return run_.surface.size().empty(); };
  for (bool running = true; running;) {
    sleep_if_idle();
    if (!minimised()) {
      wait_until_due();
      run_.input.poll();
    }
    running = minimised() ? !run_.limits.reached(std::nullopt) : frame();
  }

  presenter_.rest();
  run_.saves.save_if_due();
  host_cpu_share_ = (process_cpu_time() - cpu_before) / (host_now() - started);
}

// Minimised, nothing runs. Paused and untouched, a frame is drawn only now and then.
void FrameLoop::sleep_if_idle() {
  const Pacer& pacer = run_.simulation.pacer();
  if (pacer.status().in_flight > 0 || run_.loader.busy()) run_.input.note_background_work();
  if ((pacer.settings().paused && run_.input.idle()) || run_.surface.size().empty()) {
    presenter_.rest();
    run_.input.sleep_until_event();
  }
}

// wait() gives up now and then while `fixed` pacing still owes steps. A window is then drawn all the same, so that its
// controls keep working. Offscreen, there is no need.
void FrameLoop::wait_until_due() {
  while (!run_.simulation.pacer().wait() && run_.surface.window() == nullptr && !run_.limits.out_of_time()) {
  }
}

bool FrameLoop::frame() {
  Pacer& pacer = run_.simulation.pacer();
  presenter_.begin_frame();
  const std::optional<Handoff::View> newest = run_.simulation.handoff().acquire();
  const Shown shown = drawer_.choose_moment(newest);

  // The video's frame comes before the window's, so that the steps for its next one are granted with this frame.
  if (run_.video.wants(shown)) {
    run_.video.add_frame(run_.viewer, shown);
    run_.configure_pacer(pacer.settings());
  }
  const bool last = run_.limits.reached(newest);
  if (last) pacer.last_frame();

  Requests requests = drawer_.draw_frame(shown);

  // Flush, swap and end_frame. The next grant of steps opens here.
  const Video* video = run_.video.current_with_frames();
  presenter_.present({.shown = shown.stamp,
                      .upload = newest ? newest->upload : Milliseconds{},
                      .position = shown.position,
                      .shown_time = video != nullptr ? video->shown_time() : shown.time});
  run_.limits.count_frame();
  if (last) return false;

  check_gl(run_.surface.gl(), "drawing a frame");
  update_between_frames(run_, drawer_, std::move(requests));
  run_.display.follow_monitor(pacer);
  run_.simulation.read_diagnostics_if_due();
  update_status_notices(run_);
  return true;
}

DrawnOutcome FrameLoop::drawn_outcome() const {
  const Pacer& pacer = run_.simulation.pacer();
  return {.handoff = std::string(name(run_.simulation.handoff().path())),
          .renderer = run_.interop.gl_renderer(),
          .settings = pacer.settings(),
          .pacing = pacer.summary(),
          .status = pacer.status(),
          .host_cpu_share = host_cpu_share_,
          .quality = std::string(render::name(detail().quality)),
          .particles_drawn = (run_.simulation.count() + detail().stride - 1) / detail().stride};
}

}  // namespace substep::app
