#include "run/frame_drawer.hpp"

#include <substep/panels.hpp>

#include <imgui.h>

#include <algorithm>
#include <utility>

namespace substep::app {

FrameDrawer::FrameDrawer(RunState& run, const Layout& layout)
    : run_(run),
      history_(run.surface.gl(), run.method),
      gui_(run.surface),
      overlay_({.layout = layout, .visible = run.command.overlay}) {}

Shown FrameDrawer::choose_moment(const std::optional<Handoff::View>& newest) {
  const Pacer& pacer = run_.simulation.pacer();
  Shown shown = run_.simulation.shown_by(newest);
  const std::optional<std::uint64_t> generation = shown.stamp ? std::optional(shown.stamp->generation) : std::nullopt;
  shown.continues = std::exchange(drawn_generation_, generation) == generation;
  // A video chooses its own moments, and the last frame of --steps shows exactly that step. So does a field alone.
  const std::optional<double> playhead = pacer.playhead();
  if (playhead && generation == pacer.status().generation && run_.video.current() == nullptr &&
      shown.layout.count > 0 && !run_.limits.shows_last_step(newest)) {
    return history_.at(std::move(shown), *playhead);
  }
  history_.clear();
  return shown;
}

Requests FrameDrawer::draw_frame(const Shown& shown) {
  Requests requests = draw(shown, std::nullopt);
  first_frame_ = false;
  return requests;
}

Requests FrameDrawer::draw(Shown shown, std::optional<render::Quality> saved_quality) {
  const render::Surface& surface = run_.surface;
  if (const std::optional<float> scale = gui_.rescale()) panels::apply_theme(*scale);
  gui_.begin_frame();
  const Seconds elapsed = take_elapsed();
  Selection& selection = overlay_.selection();
  selection.keep_for(run_.simulation.scene().name, shown.layout.count);
  follow_selection(shown);
  const std::optional<glm::vec2> click = follow_mouse(shown, elapsed);

  // While steps run, OpenGL's calls come last and together: a driver may start on them early, and the device would then
  // leave the steps to wait for the host. An idle device does better to draw the scene while the overlay is laid out.
  const bool scene_first = run_.simulation.pacer().status().in_flight == 0;
  if (scene_first) {
    draw_scene(shown, click, elapsed, saved_quality);
    surface.gl().Flush();
  }
  Requests requests = draw_overlay(shown, !saved_quality && (overlay_.state().visible || surface.window() != nullptr));
  if (requests.find<request::FrameAll>() != nullptr) {
    selection.stop_following();
    run_.viewer.frame_all(shown);
  }
  if (!scene_first) draw_scene(shown, click, elapsed, saved_quality);
  gui_.end_frame();
  return requests;
}

void FrameDrawer::draw_scene(Shown& shown, std::optional<glm::vec2> click, Seconds elapsed,
                             std::optional<render::Quality> saved_quality) {
  Selection& selection = overlay_.selection();
  history_.blend(shown);
  if (click) selection.select(run_.viewer.particle_at(shown, *click));
  const bool paused = run_.simulation.pacer().settings().paused;
  if (const Video* video = run_.video.current_with_frames(); video != nullptr && !paused) {
    video->show(run_.surface);
  } else {
    run_.viewer.draw(shown, {.destination = run_.surface.destination(),
                             .played = paused ? Seconds{} : elapsed,
                             .saved_quality = saved_quality,
                             .fitted = true,
                             .marked = selection.particle()});
  }
}

Seconds FrameDrawer::take_elapsed() {
  const Instant now = host_now();
  // After a stall, the camera goes on from where it was.
  return std::min<Seconds>(now - std::exchange(last_drawn_, now), Input::longest_sleep);
}

void FrameDrawer::follow_selection(const Shown& shown) {
  const Selection& selection = overlay_.selection();
  run_.simulation.watch(selection.particle());
  if (!selection.followed()) return;
  const std::optional<sim::ParticleReading> reading = sim::watched_particle(run_.simulation.current());
  if (reading && reading->particle == selection.particle()) run_.viewer.mouse().look_at(shown, reading->position);
}

std::optional<glm::vec2> FrameDrawer::follow_mouse(const Shown& shown, Seconds elapsed) {
  const bool in_video = run_.video.current() != nullptr;
  if (!in_video && !first_frame_) run_.viewer.spin_camera(shown, elapsed);

  // During a video the window shows that, which fills the whole picture whatever room the panels leave.
  MouseControl& mouse = run_.viewer.mouse();
  const Gesture gesture =
      mouse.follow(shown, overlay_.state().tool, in_video ? std::nullopt : overlay_.free_area(), elapsed);
  if (!run_.simulation.pacer().settings().paused) run_.simulation.apply(gesture);
  if (gesture.pointer) run_.simulation.point_mouse(*gesture.pointer);
  if (gesture.pans) overlay_.selection().stop_following();

  const ImGuiIO& io = ImGui::GetIO();
  const bool mouse_used =
      ImGui::IsAnyMouseDown() || io.MouseWheel != 0.0F || io.MouseDelta.x != 0.0F || io.MouseDelta.y != 0.0F;
  const bool camera_moving = shown.settings.camera.spin != 0.0 || mouse.easing();
  if (mouse_used || camera_moving || run_.input.has_keys()) run_.input.note_activity(last_drawn_);
  return gesture.click;
}

Requests FrameDrawer::draw_overlay(const Shown& shown, bool with_notices) {
  const Video* video = run_.video.current();
  return overlay_.draw({.simulation = run_.simulation,
                        .interop = run_.interop,
                        .status = run_.simulation.pacer().status(),
                        .shown = shown,
                        .governor = run_.viewer.governor(),
                        .recording = run_.recording,
                        .metrics = run_.measurements.history(),
                        .video_length = video != nullptr ? std::optional(video->length()) : std::nullopt,
                        .loading = run_.loader.busy(),
                        .vsync = run_.display.vsync()},
                       with_notices ? &run_.notices : nullptr, run_.input.take_keys());
}

void FrameDrawer::redraw(std::optional<render::Quality> saved_quality) {
  // ImGui sizes a panel in one pass and shows it in the next, and what depends on that size takes one more.
  constexpr int passes = 3;
  run_.simulation.read_diagnostics();
  history_.clear();
  const Shown shown = run_.simulation.shown_by(run_.simulation.handoff().acquire());
  for (int pass = 1; pass <= passes; ++pass) {
    last_drawn_ = host_now();
    draw(shown, pass == passes ? saved_quality : std::nullopt);
  }
  run_.surface.gl().Finish();
}

render::Image FrameDrawer::screenshot() {
  redraw(render::Quality::high);
  return render::read_pixels(run_.surface);
}

}  // namespace substep::app
