#include "run/scene_change.hpp"

#include "common/scene_setup.hpp"
#include "scene/common_settings.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <utility>

namespace substep::app {
namespace {

void note_fresh_start(RunState& run, PacingSettings& settings) {
  run.saves.restart_series();
  run.measurements.restart();
  if (!std::exchange(run.faulted, false)) return;
  run.notices.set_error("");
  settings.paused = false;
}

// The camera, the speed and the pacing stay as the user has set them, unless the scene now says something new.
void adopt_scene_settings(RunState& run, const sim::Scene& earlier, bool kept_state, PacingSettings& settings) {
  const sim::Scene& scene = run.simulation.scene();
  const bool another = !is_same_scene(scene, earlier);
  const auto is_new = [&](const char* key) {
    return another || scene.parameters.at(key).value != earlier.parameters.at(key).value;
  };
  const render::OrbitCamera camera = camera_for(scene.parameters);
  if (another || camera != camera_for(earlier.parameters)) run.viewer.mouse() = MouseControl(camera);
  if (is_new("speed")) settings.speed = scene.parameters.as<sim::RunSettings>().speed;
  if (is_new("pacing")) settings.pacing = run.pacing_for(scene);
  if (!kept_state) run.video.follow_new_scene(is_new("pacing"), settings);
}

void report_solver_switch(RunState& run, const std::string& change, bool kept_state) {
  run.simulation.pacer().mark(change);
  run.notices.confirm(fmt::format("set {}, {}", change, kept_state ? "with the state kept" : "and started again"));
}

void report_new_start(RunState& run) {
  const std::vector<Notice> notices = start_notices(run.simulation, run.interop.compute().device());
  for (const Notice& notice : notices) say((notice.tone == Notice::Tone::warning ? "warning: " : "") + notice.message);
  run.notices.introduce_scene(notices);
}

void switch_to(RunState& run, Loader::Result next, PacingSettings& settings) {
  next.keeps_state = next.keeps_state && !run.faulted && run.simulation.can_pass_to(*next.simulation);
  const bool kept_state = next.keeps_state;
  const bool edit = next.edit;
  const std::string change = next.change;
  auto earlier = run.simulation.replace(std::move(next));
  adopt_scene_settings(run, earlier->scene(), kept_state, settings);
  run.loader.retire(std::move(earlier));

  run.notices.set_error("");
  if (!kept_state) {
    note_fresh_start(run, settings);
    report_new_start(run);
  }
  if (!change.empty()) {
    report_solver_switch(run, change, kept_state);
  } else if (edit) {
    run.notices.confirm(kept_state ? "reloaded, with the state kept" : "reloaded, and started again");
  }
}

}  // namespace

std::vector<Notice> start_notices(const PacedSimulation& simulation, const DeviceInfo& device) {
  const sim::Scene& scene = simulation.scene();
  std::vector<Notice> notices;
  if (!scene.reading.empty()) notices.push_back({scene.reading, Notice::Tone::plain});
  for (const std::string& warning : scene.warnings) notices.push_back({warning});
  for (const std::string& warning : simulation.warnings()) notices.push_back({warning});
  if (const std::optional<std::string> note = note_on_device(scene, device)) notices.push_back({*note});
  return notices;
}

void reset_scene(RunState& run, PacingSettings& settings) {
  run.saves.save_if_due();  // A save that is due needs the state from before.
  run.simulation.reset();
  note_fresh_start(run, settings);
}

void follow_loader(RunState& run, PacingSettings& settings) {
  run.loader.follow_edits(run.simulation.scene());
  std::optional<Loader::Result> next = run.loader.take();
  settings.paused = run.loader.should_pause(settings.paused);
  if (!next) return;
  const bool edit = next->edit;
  try {
    if (!next->simulation) throw Error(next->error);
    switch_to(run, std::move(*next), settings);
  } catch (const Error& error) {
    const char* lead = edit ? "the last good version runs on, since this one has a mistake" : "that did not load";
    run.notices.set_error(fmt::format("{}:\n{}", lead, error.what()));
  }
}

}  // namespace substep::app
