#pragma once

// Figures over a run of frame records, worked out apart from the engine's own.

#include <substep/telemetry.hpp>

#include <algorithm>
#include <cmath>
#include <span>

namespace substep::test {

using Frames = std::span<const FrameRecord>;

template <typename Value>
double total(Frames frames, Value value) {
  double sum = 0.0;
  for (const FrameRecord& record : frames) sum += static_cast<double>(value(record));
  return sum;
}

template <typename Value>
double mean(Frames frames, Value value) {
  return total(frames, value) / static_cast<double>(frames.size());
}

inline double late_share(Frames frames) {
  return mean(frames, [](const FrameRecord& record) { return record.late(); });
}

inline double fresh_share(Frames frames) {
  return mean(frames, [](const FrameRecord& record) { return record.fresh; });
}

inline double steps_in(Frames frames) {
  return total(frames, [](const FrameRecord& record) { return record.steps; });
}

inline Milliseconds length_of(Frames frames) {
  return Milliseconds(total(frames, [](const FrameRecord& r) { return r.frame_time.value_or(r.period).count(); }));
}

/// Steps done, over the steps that the device could have done with nothing else to do.
inline double kept(Frames frames, Milliseconds step_cost) {
  return steps_in(frames) * step_cost / length_of(frames);
}

inline double periods_missed(Frames frames) {
  return total(frames, [](const FrameRecord& r) { return r.late() ? std::ceil(*r.frame_time / r.period - 1.2) : 0.0; });
}

}  // namespace substep::test
