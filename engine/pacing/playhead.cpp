#include "pacing/playhead.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace substep {
namespace {

// The lead is these two together. More would ride out longer hitches, and would show the mouse's effect later.
constexpr double lead_steps = 1.15;  // A frame needs the step after its own point, and steps vary in cost.
// Below 1, so that a frame's own step still lies ahead when its grant opens. At 0.5 that step comes so late in the
// grant that steps 15% dearer than forecast make its snapshot miss the frame.
constexpr double lead_frames = 0.7;

// The rate is a mean over this many frames and this many steps, and a wrong lead is corrected over half as long.
// Shorter would follow a slider sooner, and would let the speed of play waver.
constexpr std::size_t memory_frames = 30;
constexpr double memory_steps = 4.0;
constexpr std::size_t longest_memory = 4096;  // In frames.

// As multiples of the usual lead. Beyond the first, as when steps have become cheaper, play hurries over a few frames.
// Beyond the second it skips, since the snapshots from that far back are gone.
constexpr double hurrying_lead = 1.7;
constexpr double hurrying_frames = 6.0;
constexpr double skipping_lead = 4.0;

// With this many steps in a frame, the snapshot is taken at the frame's own step. Particles may go round a whole curve
// in that many, and a point on the straight line between two other snapshots would cut across it.
constexpr double aimed_stride = 6.0;

// A step that plays for less is too short to be seen, so frames show whole steps, and nothing need be drawn between
// them.
constexpr Milliseconds shortest_seen_step{0.2};

// Time that a late frame lost is made up over about this many frames, so that one missed refresh speeds play up by 3%.
constexpr double catch_up_frames = 32.0;
// What a frame that did all it was allowed is taken to have been able to do, as a multiple of what is wanted.
constexpr double spare_capacity = 1.25;

constexpr double most_steps = 1e15;  // Counts stay exact in a double.

double lead_at(double stride) {
  return lead_steps + lead_frames * stride;
}

std::uint64_t step_from(double position) {
  return static_cast<std::uint64_t>(std::ceil(position));
}

}  // namespace

double Playhead::wanted_stride(const Grant& grant, const Situation& situation) {
  if (std::abs(std::exchange(period_, situation.period) / situation.period - 1.0) > 0.01) frame_time_ = period_;
  frame_time_ += (grant.elapsed - frame_time_) / catch_up_frames;
  if (grant.settings.pacing != Pacing::realtime) return most_steps;
  return std::min(Seconds(frame_time_).count() * grant.settings.speed / std::abs(situation.time_step), most_steps);
}

double Playhead::measure_rate(const Situation& situation, double wanted) {
  double steps = std::max(situation.progress - std::exchange(last_progress_, situation.progress), 0.0);
  if (last_needed_ && situation.progress >= static_cast<double>(*last_needed_)) {
    steps = std::max(steps, spare_capacity * wanted);
  }
  // A lone hitch has been paid for by holding the picture, and must not slow the frames after it too.
  if (!std::exchange(fell_short_, shortfall_ > 0.0)) steps += shortfall_;

  frame_steps_.push_back(steps);
  recent_steps_ += steps;
  while (frame_steps_.size() > longest_memory ||
         (frame_steps_.size() > memory_frames && recent_steps_ - frame_steps_.front() >= memory_steps)) {
    recent_steps_ -= frame_steps_.front();
    frame_steps_.pop_front();
  }
  return std::max(recent_steps_, 0.0) / static_cast<double>(frame_steps_.size());
}

double Playhead::lead_correction(double lead, double stride) const {
  const auto frames = static_cast<double>(std::max(frame_steps_.size(), memory_frames));
  // Where a step spans frames, so does hurrying.
  const double hurry = std::max(lead - hurrying_lead * lead_at(stride), 0.0) * std::min(stride, 1.0) / hurrying_frames;
  return (lead - lead_at(stride)) / (frames / 2) + hurry;
}

void Playhead::advance(Grant& grant, const Situation& situation) {
  const PacingSettings& settings = grant.settings;
  const bool plays = settings.smooth && !settings.paused && !grant.awaited();
  if (!plays || !playing_) {
    const double shown = position_;
    *this = {};
    position_ = shown;
    last_progress_ = situation.progress;
  }
  const bool began = !std::exchange(playing_, plays);
  if (!plays) return;

  const double wanted = wanted_stride(grant, situation);
  const double rate = began ? 0.0 : measure_rate(situation, wanted);
  const double lead = situation.progress - position_;
  const double usual = std::min(rate, wanted);
  const bool ended = settings.last_step && situation.progress >= static_cast<double>(*settings.last_step);
  waiting_ = waiting_ && !ended && (began || lead < lead_at(usual));

  if (ended) {
    stride_ = std::max(stride_, usual);
  } else if (!waiting_) {
    if (lead > skipping_lead * lead_at(usual)) position_ = situation.progress - lead_at(usual);
    const double correction = lead_correction(situation.progress - position_, usual);
    stride_ = std::min(std::max(rate + correction, rate / 2), wanted);
  }
  position_ += stride_;

  if (stride_ >= aimed_stride) grant.snapshot_step = step_from(position_);
  if (settings.pacing == Pacing::realtime) grant.needed_step = step_from(position_ + lead_at(wanted));
  last_needed_ = grant.needed_step;
}

bool Playhead::shows_whole_steps() const {
  return stride_ >= aimed_stride && period_ / stride_ < shortest_seen_step;
}

std::optional<double> Playhead::position() const {
  return playing_ && !shows_whole_steps() ? std::optional(position_) : std::nullopt;
}

void Playhead::showed(double position) {
  if (shows_whole_steps() && position == std::ceil(position_)) position = position_;  // The fraction carries over.
  shortfall_ = playing_ ? std::max(position_ - position, 0.0) : 0.0;
  // A frame that shows a later step, as one of a field does, must not carry real time forward with it.
  if (!last_needed_ || position < position_) position_ = position;
}

}  // namespace substep
