#pragma once

#include <substep/units.hpp>

namespace substep {

/// The moments at which a display refreshes: a period and a phase, fitted to refreshes that were seen. Pure.
///
/// It is a Kalman filter, so it also knows how far off its forecasts may be, which says when to look again.
class RefreshGrid {
 public:
  /// `period_error` is the standard deviation of `period`.
  RefreshGrid(Instant refresh, Milliseconds period, Milliseconds period_error);

  [[nodiscard]] Milliseconds period() const { return period_; }
  [[nodiscard]] Instant nearest(Instant moment) const;
  [[nodiscard]] Instant first_after(Instant moment) const;
  /// The standard deviation of a refresh that is forecast for about then.
  [[nodiscard]] Milliseconds error_at(Instant moment) const;
  /// Whether `moment` could be a refresh, as a waking thread sees one.
  [[nodiscard]] bool fits(Instant moment) const;

  /// Takes in a refresh, which must fit.
  void observe(Instant refresh);

 private:
  /// In square milliseconds.
  struct Covariance {
    double phase = 0.0;
    double mixed = 0.0;
    double period = 0.0;
  };
  [[nodiscard]] double refreshes_to(Instant moment) const;
  [[nodiscard]] Covariance covariance_after(double refreshes) const;

  Instant origin_;  ///< The last refresh that was seen.
  Milliseconds period_;
  Covariance covariance_;
};

}  // namespace substep
