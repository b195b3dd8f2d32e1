#include "view/video.hpp"

#include "base/text.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace substep::app {

Video::Video(const Gl& gl, render::Method method, std::string path, const Format& format, const SnapshotStamp& next)
    : gl_(gl),
      rate_(format.rate),
      canvas_(gl, {std::max(format.size.width / 2, 1) * 2, std::max(format.size.height / 2, 1) * 2}, GL_RGBA8),
      encoder_(std::move(path), canvas_.size(), rate_),
      history_(gl, method),
      generation_(next.generation),
      next_position_(static_cast<double>(next.step)) {}

double Video::stride_for(double speed, double time_step) const {
  // The limit keeps a tiny time step from overflowing the count of steps.
  return std::min(speed * period().count() / std::abs(time_step), 1e15);
}

std::uint64_t Video::steps_for(double speed, double time_step) const {
  return static_cast<std::uint64_t>(std::max(std::round(stride_for(speed, time_step)), 1.0));
}

std::uint64_t Video::next_stop(std::uint64_t generation) const {
  constexpr double rounding = 1e-6;  // Three strides of 5/3 may add up to a little over 5.
  return generation == generation_ ? static_cast<std::uint64_t>(std::ceil(next_position_ - rounding)) : 0;
}

void Video::add_frame(Viewer& viewer, const Shown& newest, double stride) {
  const bool continues = frames_ > 0 && newest.stamp.value().generation == generation_;
  generation_ = newest.stamp.value().generation;
  Shown shown = history_.at(newest, continues ? next_position_ : newest.position);
  shown.continues = continues;
  history_.blend(shown);
  viewer.draw(shown, {canvas_.as_destination(), period(), render::Quality::best});
  encoder_.add(render::read_pixels(gl_, canvas_.framebuffer(), canvas_.size()));
  next_position_ = shown.position + stride;
  shown_time_ = shown.time;
  ++frames_;
}

std::string Video::finish(RunResult result) {
  if (frames_ == 0) throw Error("there is no video, since it ended before its first frame");
  encoder_.finish(result);
  return fmt::format("saved {} frames, {:.3g} s of video, to {}", with_commas(frames_), length().count(),
                     encoder_.path());
}

}  // namespace substep::app
