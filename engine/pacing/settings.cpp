#include <substep/display.hpp>
#include <substep/error.hpp>
#include <substep/settings.hpp>

#include <algorithm>
#include <cmath>

namespace substep {
namespace {

void require(bool holds, const char* message) {
  if (!holds) throw InputError(message);
}

bool usable(Hertz rate) {
  return rate.value >= 0.1 && rate.value <= 10'000.0;
}

bool positive(double value) {
  return std::isfinite(value) && value > 0.0;
}

}  // namespace

std::string_view name(DisplaySync sync) {
  constexpr std::array<std::string_view, 5> names{"off", "seeking", "locked", "variable", "absent"};
  return names.at(static_cast<std::size_t>(sync));
}

int PacingSettings::swap_interval() const {
  if (!vsync) return 0;
  if (variable_refresh) return 1;
  return std::max(1, static_cast<int>(std::lround(vsync->value / rate.value)));
}

Hertz PacingSettings::target_rate() const {
  if (vsync && variable_refresh) return Hertz{std::min(rate.value, vsync->value)};
  return vsync ? Hertz{vsync->value / swap_interval()} : rate;
}

void PacingSettings::validate() const {
  require(usable(rate), "the target rate must be from 0.1 to 10000 Hz");
  require(!vsync || usable(*vsync), "the refresh rate must be from 0.1 to 10000 Hz");
  require(!budget || positive(budget->count()), "the budget must be more than 0 ms");
  require(!steps_per_frame || *steps_per_frame > 0, "steps per frame must be at least 1");
  require(positive(speed), "the speed must be more than 0");
  require(positive(launch_cap.count()), "the launch cap must be more than 0 ms");
}

}  // namespace substep
