#include "common/last_step.hpp"
#include "common/scene_setup.hpp"
#include "compute/device_choice.hpp"
#include "platform/console.hpp"
#include "run/frame_loop.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

namespace substep::app {
namespace {

// With no window to close, a run needs an end. This leaves a few hundred frames for the summary.
constexpr Seconds default_offscreen_length{5.0};

/// A window's layout, from one run to the next. What an option sets is for that run alone, and a file that cannot be
/// read is left as it is.
class StoredLayout {
 public:
  explicit StoredLayout(const RunCommand& command) : path_(command.offscreen ? std::nullopt : layout_path()) {
    try {
      if (path_) stored_ = read_layout(*path_);
    } catch (const Error& error) {
      say(fmt::format("{}; the layout will not be remembered until it is removed", error.what()));
      path_.reset();
    }
    first_ = stored_;
    first_.compact = command.compact.value_or(stored_.compact);
    first_.timeline = command.timeline || stored_.timeline;
  }

  [[nodiscard]] const Layout& first() const { return first_; }

  void keep(Layout last) const {
    if (last.compact == first_.compact) last.compact = stored_.compact;
    if (last.timeline == first_.timeline) last.timeline = stored_.timeline;
    try {
      if (path_ && last != stored_) write_layout(*path_, last);
    } catch (const Error& error) {
      say(error.what());
    }
  }

 private:
  std::optional<std::filesystem::path> path_;
  Layout stored_;
  Layout first_;
};

void explain_handoff(const Interop& interop) {
  const HandoffPath chosen = interop.choose(std::nullopt);
  for (const Interop::Verdict& verdict : interop.verdicts()) {
    if (verdict.path == chosen) break;
    say(fmt::format("passed over the {} hand-off: {}", name(verdict.path), verdict.obstacle.value_or("")));
  }
}

// Each output is tried even if another fails, and the summary is printed whatever happens.
void finish(FrameLoop& loop, const RunCommand& command) {
  std::optional<std::string> failure;
  const auto fail = [&](const std::string& message) {
    if (failure) say(*failure);
    failure = message;
  };
  const auto attempt = [&](bool wanted, const std::function<std::string()>& write) {
    try {
      if (wanted) say(write());
    } catch (const Error& error) {
      fail(error.what());
    }
  };
  const Outcome outcome = loop.outcome();
  RunState& run = loop.state();
  const std::optional<std::string> fault = run.simulation.check_for_fault();
  if (!run.video.finish(fault ? RunResult::failed : RunResult::sound)) fail("a video is incomplete");
  if (!run.saves.finish()) fail("a save is incomplete");
  if (!run.measurements.finish()) fail("the log is incomplete");
  attempt(command.scene.save.has_value(), [&] { return run.simulation.stage_save(*command.scene.save)(); });
  attempt(command.screenshot.has_value(), [&] {
    if (run.surface.size().empty()) throw Error("there is no screenshot, since the window is minimised or hidden");
    return write_screenshot(loop.drawer().screenshot(),
                            fault ? path_sparing_earlier_file(*command.screenshot) : *command.screenshot);
  });
  run.reports.finish();
  if (!run.recording.finish()) fail("a recording is incomplete");
  if (fault) fail(*fault);
  print_summary(outcome, loop.drawn_outcome(), command.json);
  if (failure) throw Error(*failure);
}

}  // namespace

void execute(const RunCommand& command) {
  // Before the scene is read, so that no edit can fall between the two.
  SceneWatch watch = SceneWatch::start(command.scene.scene);
  const sim::Scene scene = set_up_scene(
      command.scene,
      {{"--capture", command.capture, "CSV", {".csv"}},
       {"--trace", command.trace, "JSON", {".json"}},
       {"--screenshot", command.screenshot, "PNG", {render::image_endings.begin(), render::image_endings.end()}},
       {"--video", command.video, "MP4", {video_endings.begin(), video_endings.end()}}});
  if (command.video) find_ffmpeg();
  survive_failed_writes();
  RunCommand limited = command;
  if (command.offscreen && !command.frames && !command.seconds && !command.stop.any())
    limited.seconds = default_offscreen_length;

  Graphics graphics(command);
  if (!command.scene.device && !graphics.interop.software_gl()) {
    if (const std::optional<std::string> advice = hidden_gpu_advice(list_devices())) say(*advice);
  }
  const StoredLayout layout(command);
  FrameLoop loop(graphics, scene, limited, {.watch = std::move(watch)}, layout.first());
  check_stop(loop.simulation().current(), command.stop);
  if (const auto note = note_on_device(scene, graphics.interop.compute().device())) say(*note);
  if (const std::optional<std::string> caveat = loop.simulation().count_caveat()) say(*caveat);
  for (const std::string& warning : loop.simulation().warnings()) say("warning: " + warning);
  if (!command.handoff) explain_handoff(graphics.interop);
  try {
    loop.run();
  } catch (const std::exception&) {
    loop.state().recording.finish();  // It holds every frame up to the failure.
    throw;
  }
  layout.keep(loop.drawer().layout());
  finish(loop, command);
}

}  // namespace substep::app
