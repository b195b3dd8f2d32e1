#include "telemetry/marks.hpp"

#include <fmt/format.h>

namespace substep {

void add_mark(std::string& marks, std::string_view change) {
  // In bytes. A slider that is dragged during a long frame must not fill the capture.
  constexpr std::size_t longest = 1000;
  if (change.empty() || marks.size() + change.size() > longest) return;
  marks.append(marks.empty() ? "" : " | ").append(change);
}

std::string describe_change(const PacingSettings& before, const PacingSettings& after) {
  std::string marks;
  const auto add = [&](auto member, const std::string& text) {
    if (before.*member != after.*member) add_mark(marks, text);
  };
  if (before == after) return marks;
  add(&PacingSettings::rate, fmt::format("target {:g} Hz", after.rate.value));
  add(&PacingSettings::vsync, after.vsync ? fmt::format("vsync {:g} Hz", after.vsync->value) : "vsync off");
  add(&PacingSettings::variable_refresh, after.variable_refresh ? "variable refresh on" : "variable refresh off");
  add(&PacingSettings::budget, after.budget ? fmt::format("budget {:.4g} ms", after.budget->count()) : "budget auto");
  add(&PacingSettings::pacing, fmt::format("pacing {}", name(after.pacing)));
  add(&PacingSettings::loop, fmt::format("loop {}", name(after.loop)));
  add(&PacingSettings::steps_per_frame,
      after.steps_per_frame ? fmt::format("steps per frame {}", *after.steps_per_frame) : "no step cap");
  add(&PacingSettings::speed, fmt::format("speed {:g}", after.speed));
  add(&PacingSettings::paused, after.paused ? "paused" : "resumed");
  add(&PacingSettings::smooth, after.smooth ? "smooth on" : "smooth off");
  return marks;
}

}  // namespace substep
