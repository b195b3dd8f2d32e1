#pragma once

#include "common/summary.hpp"
#include "run/frame_drawer.hpp"
#include "run/run_state.hpp"

#include <substep/presenter.hpp>

namespace substep::app {

/// The frame loop of `substep run`, as "One frame" in docs/architecture.md draws it.
class FrameLoop {
 public:
  FrameLoop(Graphics& graphics, const sim::Scene& scene, RunCommand command, RunHooks hooks = {},
            const Layout& layout = {});

  /// Runs until a limit is reached or the user quits, and leaves the simulation at rest.
  void run();

  [[nodiscard]] Outcome outcome() const { return run_.simulation.outcome(); }
  [[nodiscard]] DrawnOutcome drawn_outcome() const;
  [[nodiscard]] const PacedSimulation& simulation() const { return run_.simulation; }
  [[nodiscard]] render::Detail detail() const { return run_.viewer.governor().detail(); }
  [[nodiscard]] RunState& state() { return run_; }
  [[nodiscard]] FrameDrawer& drawer() { return drawer_; }

 private:
  void sleep_if_idle();
  void wait_until_due();
  /// Returns whether another follows.
  [[nodiscard]] bool frame();

  RunState run_;
  FrameDrawer drawer_;
  Presenter presenter_;
  double host_cpu_share_ = 0.0;
};

}  // namespace substep::app
