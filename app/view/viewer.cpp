#include "view/viewer.hpp"

#include "bounds.hpp"

namespace substep::app {

void Viewer::draw(const Shown& shown, const Frame& frame) {
  render::Picture picture = picture_of(shown, frame.fitted ? steering_.view() : steering_.camera().view());
  picture.detail =
      frame.kept ? render::Detail{.quality = governor_.pinned().value_or(*frame.kept)} : governor_.detail();
  picture.played = frame.played;
  if (!frame.kept) picture.stage.highlighted = steering_.obstacle();
  renderer_.draw(frame.framebuffer, frame.size, picture);
}

void Viewer::frame_all(const Shown& shown) {
  const std::optional<sim::Box>& box = shown.appearance.box;
  const render::Bounds bounds = box ? render::Bounds{shown.in_frame(box->low), shown.in_frame(box->high)}
                                    : render::bounds_of(gl_, shown.snapshot);
  steering_.frame(bounds.low, bounds.high);
}

}  // namespace substep::app
