#include "run/run_limits.hpp"

#include "common/last_step.hpp"
#include "platform/console.hpp"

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
  const std::optional<std::uint64_t> last = last_step();
  return view && last && view->stamp.generation == simulation_.pacer().status().generation && view->stamp.step >= *last;
}

std::optional<std::uint64_t> RunLimits::last_step() const {
  return last_step_of(simulation_.current(), command_.stop);
}

}  // namespace substep::app
