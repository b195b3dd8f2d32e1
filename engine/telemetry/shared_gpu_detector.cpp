#include "telemetry/shared_gpu_detector.hpp"

#include "telemetry/shared_gpu_marks.hpp"
#include "telemetry/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace substep {
namespace {

// NVIDIA's slices last about 2 ms, so work waits 1 ms on average. Alone on a GPU it starts within a tenth of that.
constexpr Milliseconds least_wait_for_turn{0.5};
// Sharing ends only when waits fall well below that, so that the answer does not flap.
constexpr Milliseconds longest_wait_alone{0.25};
// A shorter batch fits in one slice, and runs at full speed whoever else is there.
constexpr Milliseconds shortest_interruptible_batch{1.0};
// About the batches of the frames whose waits are kept, and the fewest of them from which a share means something.
constexpr std::size_t kept_misses = 60;
constexpr std::size_t fewest_misses = 15;
// A batch counts as interrupted if it misses its estimate by this share of it, which a solver's own noise seldom
// does...
constexpr double least_miss_share = 0.25;
// ...and by this share of the wait. The estimate holds an average of interruptions, so a miss is a part of a slice.
constexpr double least_miss_share_of_wait = 0.3;
// The share of batches that must be interrupted. The rest happen to hold as many slices as their estimates do.
constexpr double least_interrupted_share = 0.2;
// Batches can fall into step with the slices for a second or two, and meet their estimates. While the waits go on,
// sharing ends only after this many frames with no other sign: five seconds at 60 Hz.
constexpr std::size_t most_frames_without_signs = 300;
// Drawing waits for its turn as steps do, so it slows down by at least this share of their wait.
constexpr double least_draw_delay_share = 0.5;
// The GPU counts as ours alone while this share of frames has no wait. It is well over half, so that drawing's median
// is still from before the waits.
constexpr double prompt_frames_share = 0.75;

// How long a batch waited while nothing of ours, neither steps nor drawing, was on the GPU.
Milliseconds wait_behind_others(const BatchSpan& batch, const FrameSpan& previous, const FrameSpan& frame) {
  const Instant started = batch.times.started;
  Milliseconds wait = batch.idle_wait;
  for (const FrameSpan* drawing : {&previous, &frame}) {
    // A swap may copy the picture on the GPU. Under vsync it mostly waits, and would hide what is looked for.
    const Instant done = drawing->grant.settings.vsync ? drawing->drawn : drawing->presented;
    if (started > drawing->begun) wait = std::min(wait, started - done);
  }
  return std::max(wait, Milliseconds{});
}

}  // namespace

double SharedGpuDetector::interrupted_share(Milliseconds wait) const {
  if (misses_.size() < fewest_misses) return 0.0;
  const auto interrupted = std::count_if(misses_.begin(), misses_.end(), [&](const Miss& miss) {
    return miss.error > std::max(least_miss_share * miss.estimate, least_miss_share_of_wait * wait);
  });
  return static_cast<double>(interrupted) / static_cast<double>(misses_.size());
}

std::string SharedGpuDetector::signs(Milliseconds wait) const {
  const double interrupted = interrupted_share(wait);
  if (interrupted >= least_interrupted_share)
    return fmt::format("{:.0f}% of batches are interrupted", 100.0 * interrupted);
  const Milliseconds delay = draws_.percentile(0.5) - draw_alone_.value_or(forever);
  return delay >= least_draw_delay_share * wait ? fmt::format("drawing takes {} longer", plain_ms(delay)) : "";
}

bool SharedGpuDetector::measure(const FrameSpan& previous, const FrameSpan& frame, std::span<const BatchSpan> batches) {
  std::optional<Milliseconds> longest_wait;
  for (const BatchSpan& batch : batches) {
    if (batch.times.host_timed || !batch.usual_simulation) continue;
    longest_wait = std::max(longest_wait.value_or(Milliseconds{}), wait_behind_others(batch, previous, frame));
    const Milliseconds estimate = *batch.usual_simulation;
    const Milliseconds taken = batch.times.simulation();
    // A changed setting explains a miss well enough.
    if (std::max(estimate, taken) < shortest_interruptible_batch || !frame.mark.empty()) continue;
    misses_.push_back({estimate, std::chrono::abs(taken - estimate)});
    if (misses_.size() > kept_misses) misses_.pop_front();
  }
  if (!longest_wait) return false;
  waits_.add(*longest_wait);
  draws_.add(frame.drawn - frame.submitted);
  return true;
}

std::string SharedGpuDetector::add(const FrameSpan& previous, const FrameSpan& frame,
                                   std::span<const BatchSpan> batches) {
  // A CPU's threads wait and stall for many reasons. Only a device that also draws is known here to be a GPU.
  if (frame.grant.settings.drawing != DrawingDevice::same_gpu) return {};
  if (!measure(previous, frame, batches) || !waits_.full()) return {};

  if (waits_.percentile(prompt_frames_share) < least_wait_for_turn) {
    draw_alone_ = draws_.percentile(0.5);
    frames_since_alone_ = 0;
  } else if (!shared_ && (++frames_since_alone_ > window_frames || !frame.mark.empty())) {
    draw_alone_.reset();  // Drawing that slows down later, or after a change, does so for reasons of its own.
  }

  const Milliseconds wait = waits_.percentile(0.5);
  const std::string other_signs = wait > least_wait_for_turn ? signs(wait) : "";
  frames_without_signs_ = other_signs.empty() ? frames_without_signs_ + 1 : 0;
  if (shared_) {
    shared_ = wait > longest_wait_alone && frames_without_signs_ <= most_frames_without_signs;
    return std::string(shared_ ? "" : gpu_free_mark);
  }
  shared_ = !other_signs.empty();
  if (!shared_) return {};
  return fmt::format("{}: work waits {} for its turn and {}", gpu_shared_mark, plain_ms(wait), other_signs);
}

}  // namespace substep
