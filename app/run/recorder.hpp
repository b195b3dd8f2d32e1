#pragma once

#include "run/world.hpp"
#include "surface.hpp"

#include <substep/telemetry.hpp>

namespace substep::app {

/// Starts and stops captures.
class Recorder {
 public:
  /// Records to `path`, or with none to a new file in the current folder, named by the time. Throws InputError.
  void start(const std::optional<std::string>& path, const World& world, const Interop& interop, render::Size size);
  /// Returns what was saved where. Throws Error if the file is incomplete.
  std::string stop();

  void add(const FrameRecord& record) {
    if (capture_) capture_->add(record);
  }
  [[nodiscard]] const Capture* capture() const { return capture_.get(); }

 private:
  std::unique_ptr<Capture> capture_;
};

}  // namespace substep::app
