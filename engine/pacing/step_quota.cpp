#include "pacing/step_quota.hpp"

#include <algorithm>
#include <cmath>

namespace substep {
namespace {

std::uint64_t after(std::uint64_t step, std::uint64_t count) {
  return step + std::min(count, no_last_step - step);
}

}  // namespace

void StepQuota::renew(const Grant& grant, std::uint64_t step, double time_step) {
  const PacingSettings& settings = grant.settings;
  const bool running = !settings.paused;
  last_step_ = running ? after(step, settings.steps_per_frame.value_or(no_last_step)) : std::max(step, single_until_);

  if (running && settings.pacing == Pacing::fixed) {
    // A frame drawn before its steps were done gets no more of them.
    const std::uint64_t full = after(step, settings.steps_per_frame.value_or(1));
    last_step_ = fixed_until_ = fixed_until_ > step ? std::min(fixed_until_, full) : full;
  } else {
    fixed_until_ = 0;
  }

  if (grant.needed_step) {
    last_step_ = std::min(last_step_, *grant.needed_step);
  } else if (running && settings.pacing == Pacing::realtime) {
    const double earned = realtime_fraction_ + Seconds(grant.elapsed).count() * settings.speed / std::abs(time_step);
    const double steps = std::floor(std::min(earned, 1e15));
    realtime_fraction_ = std::min(earned - steps, 1.0);
    // Debt is dropped, except for one step, which may be a long one that is under way.
    realtime_until_ = after(std::clamp(realtime_until_, step, step + 1), static_cast<std::uint64_t>(steps));
    last_step_ = std::min(last_step_, realtime_until_);
  } else {
    realtime_until_ = 0;
  }

  last_step_ = std::min(last_step_, settings.last_step.value_or(no_last_step));
}

void StepQuota::allow_one(std::uint64_t step) {
  single_until_ = std::max(single_until_, step) + 1;
}

}  // namespace substep
