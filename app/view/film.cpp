#include "view/film.hpp"

#include "text/text.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace substep::app {

Film::Film(const Gl& gl, std::string path, render::Size size, Hertz rate, SnapshotStamp next)
    : gl_(gl),
      rate_(rate),
      canvas_(gl, {std::max(size.width / 2, 1) * 2, std::max(size.height / 2, 1) * 2}, GL_RGBA8),
      encoder_(std::move(path), canvas_.size(), rate),
      next_(next) {}

std::uint64_t Film::steps_for(double speed, double time_step) const {
  return static_cast<std::uint64_t>(std::clamp(std::round(speed * period().count() / std::abs(time_step)), 1.0, 1e15));
}

void Film::take(Viewer& viewer, const Shown& shown, const SnapshotStamp& stamp, std::uint64_t steps) {
  viewer.draw(shown, {canvas_.framebuffer(), canvas_.size(), period(), render::Quality::best});
  encoder_.add(render::read_pixels(gl_, canvas_.framebuffer(), canvas_.size()));
  next_ = {.generation = stamp.generation, .step = stamp.step + steps};
  ++frames_;
}

std::string Film::finish() {
  if (frames_ == 0) throw Error("there is no video, since it ended before its first frame");
  encoder_.finish();
  return fmt::format("saved {} frames, {:.3g} s of video, to {}", with_commas(frames_), length().count(),
                     encoder_.path());
}

}  // namespace substep::app
