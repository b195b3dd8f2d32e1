#pragma once

#include "telemetry/frame_tally.hpp"

#include <deque>

namespace substep {

/// The most recent records, and the figures of them all.
class FrameHistory {
 public:
  // Ten seconds at 60 Hz, which is as far as the timeline zooms out.
  static constexpr std::size_t length = 600;

  const FrameRecord& add(FrameRecord record) {
    tally_.add(record);
    if (records_.size() == length) records_.pop_front();
    return records_.emplace_back(std::move(record));
  }

  [[nodiscard]] const std::deque<FrameRecord>& records() const { return records_; }
  [[nodiscard]] PacingSummary summary() const { return tally_.summary(); }

 private:
  std::deque<FrameRecord> records_;
  FrameTally tally_;
};

}  // namespace substep
