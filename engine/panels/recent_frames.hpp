#pragma once

#include <substep/telemetry.hpp>

#include <deque>

namespace substep::panels {

/// About half a second of frames, which changes four times a second, so that figures made from it can be read.
class RecentFrames {
 public:
  explicit RecentFrames(const std::deque<FrameRecord>& history);

  /// The mean of a member, over the frames that have it.
  template <typename Member>
  [[nodiscard]] std::optional<double> mean(Member FrameRecord::*member) const {
    double sum = 0.0;
    double count = 0.0;
    for (auto record = first_; record != end_; ++record) {
      if (const std::optional<double> value = number((*record).*member)) {
        sum += *value;
        ++count;
      }
    }
    return count > 0.0 ? std::optional(sum / count) : std::nullopt;
  }

  /// The most common.
  [[nodiscard]] Limit limit() const;

 private:
  static std::optional<double> number(std::uint64_t count) { return static_cast<double>(count); }
  static std::optional<double> number(const std::optional<Milliseconds>& time) {
    return time ? std::optional(time->count()) : std::nullopt;
  }

  std::deque<FrameRecord>::const_iterator first_;
  std::deque<FrameRecord>::const_iterator end_;
};

}  // namespace substep::panels
