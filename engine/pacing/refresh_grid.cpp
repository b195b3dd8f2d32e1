#include "pacing/refresh_grid.hpp"

#include <algorithm>
#include <cmath>

namespace substep {
namespace {

// Standard deviations, in milliseconds.
constexpr double waking_error = 0.1;   // Of one sighting: a sleeping thread wakes 0.05 to 0.2 ms late.
constexpr double phase_wander = 1e-3;  // In each refresh. A compositor moves its deadline a little.
constexpr double rate_wander =
    4e-8;  // As a share of the period, in each refresh: a crystal's part per million in 10 s.

// Beyond a quarter of a period, any moment at all would soon fit.
constexpr double widest_fit = 0.25;

constexpr double squared(double value) {
  return value * value;
}

}  // namespace

RefreshGrid::RefreshGrid(Instant refresh, Milliseconds period, Milliseconds period_error)
    : origin_(refresh),
      period_(period),
      covariance_{.phase = squared(waking_error), .period = squared(period_error.count())} {}

double RefreshGrid::refreshes_to(Instant moment) const {
  return std::round((moment - origin_) / period_);
}

Instant RefreshGrid::nearest(Instant moment) const {
  return origin_ + refreshes_to(moment) * period_;
}

Instant RefreshGrid::first_after(Instant moment) const {
  return origin_ + std::ceil((moment - origin_) / period_) * period_;
}

RefreshGrid::Covariance RefreshGrid::covariance_after(double refreshes) const {
  const Covariance& now = covariance_;
  const double count = std::abs(refreshes);
  const double wander = squared(rate_wander * period_.count()) * count;
  return {.phase = now.phase + 2 * refreshes * now.mixed + squared(refreshes) * (now.period + wander / 3) +
                   squared(phase_wander) * count,
          .mixed = now.mixed + refreshes * (now.period + wander / 2),
          .period = now.period + wander};
}

Milliseconds RefreshGrid::error_at(Instant moment) const {
  return Milliseconds{std::sqrt(covariance_after(refreshes_to(moment)).phase)};
}

bool RefreshGrid::fits(Instant moment) const {
  const Milliseconds allowed = 3 * (error_at(moment) + Milliseconds{waking_error});
  return std::chrono::abs(moment - nearest(moment)) <= std::min(allowed, widest_fit * period_);
}

void RefreshGrid::observe(Instant refresh) {
  const Covariance before = covariance_after(refreshes_to(refresh));
  const double total = before.phase + squared(waking_error);
  const Instant forecast = nearest(refresh);
  origin_ = forecast + before.phase / total * (refresh - forecast);
  period_ += before.mixed / total * (refresh - forecast);
  covariance_ = {.phase = before.phase * squared(waking_error) / total,
                 .mixed = before.mixed * squared(waking_error) / total,
                 .period = before.period - squared(before.mixed) / total};
}

}  // namespace substep
