#pragma once

#include "run/display_settings.hpp"
#include "run/graphics.hpp"
#include "run/input.hpp"
#include "run/loader.hpp"
#include "run/measurements.hpp"
#include "run/notices.hpp"
#include "run/paced_simulation.hpp"
#include "run/recording.hpp"
#include "run/report_opener.hpp"
#include "run/run_limits.hpp"
#include "run/saves.hpp"
#include "run/video_control.hpp"
#include "view/viewer.hpp"

namespace substep::app {

/// What a run is given besides its options. A benchmark looks into it through these.
struct RunHooks {
  WorkloadWrapper wrapper;
  std::function<void(const FrameRecord&)> on_frame;
  std::optional<render::Method> method;
  render::Surface* surface = nullptr;  ///< In place of the graphics' own, and with the same context.
  SceneWatch watch;                    ///< Of the scene's files, from before they were read.
};

/// The parts of a run, which a frame draws from and which requests change. Each may refer only to those above it.
struct RunState {
  RunState(Graphics& graphics, const sim::Scene& scene, RunCommand options, RunHooks hooks);

  /// The mode that `--pacing` gives, or else the scene's.
  [[nodiscard]] Pacing pacing_for(const sim::Scene& scene) const;
  /// Gives `settings` to the Pacer, with a stop at the next step that a save, the log, the video or the end needs.
  void configure_pacer(PacingSettings settings);
  /// The devices, drivers, scene and settings as they are now, for the head of a capture.
  [[nodiscard]] Properties properties() const;

  render::Surface& surface;
  const Interop& interop;
  const RunCommand command;
  const render::Method method;
  const std::function<void(const FrameRecord&)> on_frame;
  Viewer viewer;
  Input input;
  Notices notices;
  Recording recording;
  DisplaySettings display;
  PacedSimulation simulation;
  Loader loader;
  Saves saves;
  Measurements measurements;
  VideoControl video;
  RunLimits limits;
  ReportOpener reports;
  bool gpu_shared = false;  ///< The Pacer has found another program on the GPU.
  bool faulted = false;     ///< The solver has reported a fault, so the run is paused until it starts again.

 private:
  [[nodiscard]] PacerOptions pacer_options(const sim::Scene& scene);
  void on_record(const FrameRecord& record);
};

}  // namespace substep::app
