#include "run/run_limits.hpp"

#include "common/interrupt.hpp"

#include <algorithm>

namespace substep::app {

bool RunLimits::reached(const std::optional<Handoff::View>& view) const {
  // With --video the limits are the video's, and its length is rounded to the nearest frame.
  const Video* video = video_.from_command_line() ? video_.current() : nullptr;
  const Seconds so_far = video != nullptr ? video->length() + video->period() / 2 : Seconds(host_now() - started_);
  const std::uint64_t frames = video != nullptr ? video->frames() : frames_ + 1;
  return quitting_ || video_.ends_run() || interrupted() || surface_.closing() ||
         (command_.seconds && so_far >= *command_.seconds) || shows_last_step(view) ||
         (command_.frames && frames >= *command_.frames && !surface_.size().empty());
}

bool RunLimits::out_of_time() const {
  return interrupted() ||
         (command_.seconds && video_.current() == nullptr && host_now() - started_ >= *command_.seconds);
}

bool RunLimits::shows_last_step(const std::optional<Handoff::View>& view) const {
  return view && command_.steps && view->stamp.generation == simulation_.pacer().status().generation &&
         simulation_.steps_run(view->stamp.step) >= *command_.steps;
}

std::optional<std::uint64_t> RunLimits::last_step() const {
  if (!command_.steps) return std::nullopt;
  return *command_.steps - std::min(*command_.steps, simulation_.steps_run(0));
}

}  // namespace substep::app
