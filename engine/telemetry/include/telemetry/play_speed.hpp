#pragma once

#include <substep/units.hpp>

#include <optional>

namespace substep {

/// Simulated time shown in each second of play. It starts afresh when time goes back, since the scene may be another.
class PlaySpeed {
 public:
  /// `played` is the time since the frame before, or empty if play did not simply go on from that.
  void add(double shown_time, std::optional<Milliseconds> played) {
    if (last_ && shown_time < *last_) *this = {};
    if (last_ && played) {
      simulated_ += shown_time - *last_;
      played_ += *played;
    }
    last_ = shown_time;
  }

  [[nodiscard]] std::optional<double> ratio() const {
    return played_ > Seconds{} ? std::optional(simulated_ / played_.count()) : std::nullopt;
  }

 private:
  std::optional<double> last_;
  double simulated_ = 0.0;
  Seconds played_{};
};

}  // namespace substep
