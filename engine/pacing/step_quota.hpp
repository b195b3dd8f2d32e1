#pragma once

#include "pacing/grant.hpp"
#include "pacing/step_layout.hpp"

namespace substep {

/// How far the step count may go under a grant: the cap, the fixed count, the wall clock, a pause or the end. Pure.
class StepQuota {
 public:
  /// `step` is the count of whole steps enqueued so far.
  void renew(const Grant& grant, std::uint64_t step, double time_step);
  /// Lets one more step through a pause.
  void allow_one(std::uint64_t step);

  [[nodiscard]] std::uint64_t last_step() const { return last_step_; }

 private:
  std::uint64_t last_step_ = 0;
  std::uint64_t fixed_until_ = 0;
  std::uint64_t single_until_ = 0;
  std::uint64_t realtime_until_ = 0;
  double realtime_fraction_ = 0.0;
};

}  // namespace substep
