#pragma once

#include "common/summary.hpp"
#include "gui.hpp"
#include "run/graphics.hpp"
#include "run/overlay.hpp"
#include "run/recording.hpp"
#include "run/saves.hpp"
#include "star_renderer.hpp"

namespace substep::app {

/// How a benchmark looks into a run.
struct DemoHooks {
  Wrapper wrapper;
  std::function<void(const FrameRecord&)> on_frame;
};

[[nodiscard]] render::OrbitCamera camera_for(const sim::Scene& scene);
[[nodiscard]] Pacing pacing_of(const sim::Scene& scene);

/// The frame loop of `substep run`.
class Demo {
 public:
  Demo(Graphics& graphics, const sim::Scene& scene, RunCommand command, DemoHooks hooks = {});

  /// Runs until a limit is reached or the user quits, and leaves the simulation at rest.
  void run();
  /// Draws the last frame again, with the final figures, and leaves it unswapped.
  void redraw();

  [[nodiscard]] Outcome outcome() const;
  [[nodiscard]] DrawnOutcome drawn_outcome() const;
  [[nodiscard]] const World& world() const { return world_; }
  [[nodiscard]] Recording& recording() { return recording_; }

  [[nodiscard]] Saves& saves() { return saves_; }

 private:
  [[nodiscard]] PacerOptions pacer_options(const sim::Scene& scene);
  [[nodiscard]] bool should_end(const std::optional<Handoff::View>& view) const;
  void idle();
  void wait_for_frame();
  [[nodiscard]] bool frame();
  Requests draw(const std::optional<Handoff::View>& view);
  void steer_camera();
  // These change the world between frames, and are in demo_requests.cpp.
  void add_input(Requests& requests);
  void carry_out(const Requests& requests);
  void record(const Requests& requests);
  void save(const Requests& requests);
  void load(const Requests& requests, PacingSettings& settings);
  void take_up(Loader::Result next, PacingSettings& settings);
  void start_afresh(PacingSettings& settings);
  void stop_at_a_fault(PacingSettings& settings);
  [[nodiscard]] std::optional<std::uint64_t> last_step();
  [[nodiscard]] Properties properties() const { return describe_run(world_, interop_, surface_.size()); }
  void on_record(const FrameRecord& record);
  void follow_conditions();

  render::Surface& surface_;
  const Interop& interop_;
  RunCommand command_;
  DemoHooks hooks_;
  render::StarRenderer stars_;
  render::Gui gui_;
  render::OrbitCamera camera_;
  render::DetailGovernor governor_;
  Notices notices_;
  Recording recording_;
  panels::Timeline timeline_;
  World world_;
  Loader loader_;
  Saves saves_;

  std::vector<render::Key> keys_;
  std::vector<sim::Diagnostic> diagnostics_;
  bool quitting_ = false;
  bool faulted_ = false;
  std::uint64_t frames_ = 0;
  Instant started_;
  Instant last_drawn_;
  Instant last_activity_;
  Instant diagnosed_;
  double host_cpu_share_ = 0.0;
};

}  // namespace substep::app
