#pragma once

#include "common/summary.hpp"
#include "gui.hpp"
#include "overlay/overlay.hpp"
#include "run/graphics.hpp"
#include "run/recording.hpp"
#include "run/saves.hpp"
#include "view/film.hpp"

#include <substep/presenter.hpp>

namespace substep::app {

/// How a benchmark looks into a run.
struct DemoHooks {
  Wrapper wrapper;
  std::function<void(const FrameRecord&)> on_frame;
  std::optional<render::Method> method;
  render::Surface* surface = nullptr;  ///< In place of the graphics' own, and with the same context.
};

[[nodiscard]] Pacing pacing_of(const sim::Scene& scene);

/// The frame loop of `substep run`.
class Demo {
 public:
  Demo(Graphics& graphics, const sim::Scene& scene, RunCommand command, DemoHooks hooks = {},
       const Layout& layout = {});

  /// Runs until a limit is reached or the user quits, and leaves the simulation at rest.
  void run();
  /// Draws the last frame again, with every particle and the final figures.
  [[nodiscard]] render::Image screenshot();
  /// Ends the video, if one is being made. Returns whether every video is complete.
  bool end_film();

  [[nodiscard]] Outcome outcome() const;
  [[nodiscard]] DrawnOutcome drawn_outcome() const;
  [[nodiscard]] const World& world() const { return world_; }
  [[nodiscard]] render::Detail detail() const { return viewer_.governor().detail(); }
  [[nodiscard]] const Layout& layout() const { return overlay_.state().layout; }
  [[nodiscard]] Recording& recording() { return recording_; }

  [[nodiscard]] Saves& saves() { return saves_; }

 private:
  [[nodiscard]] PacerOptions pacer_options(const sim::Scene& scene);
  [[nodiscard]] bool shows_last_step(const std::optional<Handoff::View>& view) const;
  [[nodiscard]] bool should_end(const std::optional<Handoff::View>& view) const;
  void idle();
  void wait_for_frame();
  [[nodiscard]] bool frame();
  [[nodiscard]] Shown show(const std::optional<Handoff::View>& view) const;
  /// The moment that this frame is for.
  [[nodiscard]] Shown show_moment(const std::optional<Handoff::View>& view);
  void redraw(std::optional<render::Quality> kept);
  Requests draw(Shown shown, std::optional<render::Quality> kept);
  /// Returns the time since it was last called.
  Seconds steer(const Shown& shown);
  // These are in demo_film.cpp.
  void start_film(const std::string& path, PacingSettings& settings);
  void film(const Shown& shown);
  void follow_film(const Requests& requests, PacingSettings& settings);
  // These change the world between frames, and are in demo_requests.cpp.

  void carry_out(const Requests& requests);
  void look(const Requests& requests);
  void record(const Requests& requests);
  void save(const Requests& requests);
  void load(const Requests& requests, PacingSettings& settings);
  void take_up(Loader::Result next, PacingSettings& settings);
  void start_afresh(PacingSettings& settings);
  void stop_at_a_fault(PacingSettings& settings);
  [[nodiscard]] std::optional<std::uint64_t> last_step();
  [[nodiscard]] Properties properties() const;
  void on_record(const FrameRecord& record);
  void follow_monitor();
  void follow_conditions();

  render::Surface& surface_;
  const Interop& interop_;
  RunCommand command_;
  DemoHooks hooks_;
  render::Method method_;
  Viewer viewer_;
  SnapshotHistory history_;
  render::Gui gui_;
  Overlay overlay_;
  Notices notices_;
  Recording recording_;

  World world_;
  Presenter presenter_;
  Loader loader_;
  Saves saves_;
  std::optional<Film> film_;
  std::optional<PacingSettings> before_film_;  ///< Until they have been put back.
  bool film_steps_chosen_ = false;             ///< By the user, and not from the speed.
  bool films_complete_ = true;

  std::vector<render::Key> keys_;
  std::vector<sim::Diagnostic> diagnostics_;
  std::uint64_t scene_generation_ = 0;  ///< Snapshots from before it are of another scene.
  std::optional<std::uint64_t> drawn_generation_;
  std::optional<Hertz> monitor_rate_;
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
