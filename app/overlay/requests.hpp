#pragma once

#include "overlay/baseline.hpp"
#include "overlay/layout.hpp"
#include "overlay/own_values.hpp"
#include "run/recording.hpp"
#include "view/scene_picture.hpp"

namespace substep::app {

/// All that the overlay may read.
struct OverlayView {
  const World& world;
  const Interop& interop;
  const PacerStatus& status;
  const Shown& shown;
  const render::DetailGovernor& governor;
  const std::vector<sim::Diagnostic>& diagnostics;
  const Recording& recording;
  std::optional<Seconds> filmed;  ///< Empty unless a video is being made.
  bool loading = false;
  std::optional<bool> vsync;  ///< Empty where the display has none.
};

/// What the user has asked for in one frame, through the panels or the keys.
struct Requests {
  struct Adjustment {
    std::string key;
    double value = 0.0;
  };
  struct Choice {
    std::string key;
    std::string word;
  };

  std::optional<PacingSettings> settings;
  std::optional<bool> vsync;
  std::optional<HandoffPath> handoff;
  std::optional<std::string> open;  ///< As Loader::open takes it.
  std::optional<std::size_t> particles;
  std::optional<Adjustment> adjustment;
  std::optional<Choice> rebuild;  ///< Of a parameter that needs another solver, which goes on from the same state.
  std::optional<Notice> notice;
  bool toggle_pause = false;
  bool step = false;
  bool reset = false;
  bool save_scene = false;
  std::optional<std::string> save_state;  ///< The file's ending.
  bool toggle_recording = false;
  bool save_recent = false;
  std::optional<std::optional<Seconds>> recording_length;  ///< The inner one is empty for no limit.
  std::optional<std::optional<render::Quality>> quality;   ///< The inner one is empty for automatic.
  bool screenshot = false;
  bool toggle_film = false;
  bool frame_all = false;
  bool toggle_full_screen = false;
  bool quit = false;
};

/// What the user has chosen that only the overlay keeps.
struct OverlayState {
  Layout layout;
  bool visible = true;
  bool help = false;
  sim::Tool tool = sim::Tool::push;
  Baseline baseline;
  OwnValues own_values;
  std::string paged_to;  ///< The scene that a page key last asked for, until another runs. It may have failed to load.
};

}  // namespace substep::app
