#pragma once

#include "commands.hpp"
#include "overlay/baseline.hpp"
#include "overlay/layout.hpp"
#include "overlay/metric_history.hpp"
#include "overlay/scene_defaults.hpp"
#include "overlay/selection.hpp"
#include "run/paced_simulation.hpp"
#include "run/recording.hpp"
#include "view/scene_picture.hpp"

namespace substep::app {

/// All that the overlay may read.
struct OverlayView {
  const PacedSimulation& simulation;
  const Interop& interop;
  const PacerStatus& status;
  const Shown& shown;
  const render::DetailGovernor& governor;
  const Recording& recording;
  const MetricHistory& metrics;
  std::optional<Seconds> video_length;  ///< Empty unless a video is being made.
  bool loading = false;
  std::optional<Vsync> vsync;  ///< Empty where the display has none.
};

/// What the user has chosen that only the overlay keeps.
struct OverlayState {
  Layout layout;
  bool visible = true;
  bool help = false;
  sim::Tool tool = sim::Tool::push;
  Baseline baseline;
  SceneDefaults defaults;
  Selection selection;
  std::string paged_to;  ///< The scene that a page key last asked for, until another runs. It may have failed to load.
};

}  // namespace substep::app
