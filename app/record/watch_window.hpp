#pragma once

#include "gui.hpp"
#include "layer/program_recording.hpp"
#include "surface.hpp"

#include <substep/panels.hpp>

#include <deque>
#include <mutex>

namespace substep::app {

/// The window of `substep watch`: another program's frame times and timeline, and the slider for its pace.
class WatchWindow {
 public:
  /// Throws Error if there is no display.
  WatchWindow(std::string program, layer::ProgramRecording& recording, std::optional<Milliseconds> pace);

  /// Any thread may call it.
  void add(const std::vector<FrameRecord>& frames, layer::FrameEnd frame_end);
  /// Waits for its next moment, and draws. Returns false once the user has closed it.
  [[nodiscard]] bool draw_next();

 private:
  void take_arrivals();
  void draw_pace();
  void draw_panels();

  std::string program_;
  layer::ProgramRecording& recording_;
  std::optional<Milliseconds> pace_;
  std::unique_ptr<render::Surface> surface_;
  render::Gui gui_;
  panels::Timeline timeline_;
  std::deque<FrameRecord> history_;
  layer::FrameEnd frame_end_ = layer::FrameEnd::none;
  Instant due_;

  std::mutex mutex_;
  std::deque<FrameRecord> arrivals_;
  layer::FrameEnd arrived_frame_end_ = layer::FrameEnd::none;
};

}  // namespace substep::app
