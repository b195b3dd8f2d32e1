#pragma once

// What the user can ask for, through the panels or the keys. run/between_frames.cpp carries it out.

#include "commands.hpp"
#include "run/notices.hpp"

#include <variant>
#include <vector>

namespace substep::app {
namespace request {

struct SetPacing {
  PacingSettings settings;
};
struct SetSmooth {
  bool on = false;
};
struct SetVsync {
  Vsync mode = Vsync::on;
};
struct TogglePause {};
/// Pauses, or if already paused runs one step.
struct Step {};
struct Quit {};
/// One that the running solver can take. A choice takes its word's index.
struct SetParameter {
  std::string key;
  double value = 0.0;
};
struct ShowNotice {
  Notice notice;
};
struct SetQuality {
  std::optional<render::Quality> quality;  ///< Empty for automatic.
};
struct Screenshot {};
struct ToggleFullScreen {};
struct SetHandoff {
  HandoffPath path{};
};
struct SetRecordingLength {
  std::optional<Seconds> length;  ///< Empty for no limit.
};
struct ToggleRecording {};
struct SaveRecentTimings {};
/// Of the newest capture, in the browser.
struct OpenReport {};
struct SaveScene {};
struct SaveState {
  std::string ending;  ///< The file's, which gives the format.
};
struct Reset {};
struct Open {
  std::string name_or_path;  ///< As Loader::open takes it.
};
struct SetParticleCount {
  std::size_t count = 0;
};
/// Sets a parameter that needs another solver, which goes on from the same state.
struct SwitchSolver {
  std::string key;
  std::string word;
};
struct ToggleVideo {};
/// Sends the camera to where everything is in view.
struct FrameAll {};

/// In the order in which they are carried out. A save, for example, comes before a reset of the same frame.
using Any =
    std::variant<SetPacing, SetSmooth, SetVsync, TogglePause, Step, Quit, SetParameter, ShowNotice, SetQuality,
                 Screenshot, ToggleFullScreen, SetHandoff, SetRecordingLength, ToggleRecording, SaveRecentTimings,
                 OpenReport, SaveScene, SaveState, Reset, Open, SetParticleCount, SwitchSolver, ToggleVideo, FrameAll>;

}  // namespace request

/// The requests of one frame: at most one of each kind, in the order of request::Any.
class Requests {
 public:
  /// It takes the place of an earlier one of its kind.
  void add(request::Any request);
  /// Returns whether there was one.
  template <typename Kind>
  bool remove() {
    return std::erase_if(list_, [](const request::Any& each) { return std::holds_alternative<Kind>(each); }) > 0;
  }
  /// Null if there is none.
  template <typename Kind>
  [[nodiscard]] const Kind* find() const {
    for (const request::Any& each : list_) {
      if (const Kind* found = std::get_if<Kind>(&each)) return found;
    }
    return nullptr;
  }

  [[nodiscard]] auto begin() const { return list_.begin(); }
  [[nodiscard]] auto end() const { return list_.end(); }

 private:
  std::vector<request::Any> list_;
};

}  // namespace substep::app
