#include "view/viewer.hpp"

#include "bounds.hpp"

namespace substep::app {

void Viewer::draw(const Shown& shown, const Frame& frame) {
  render::Picture picture = picture_of(shown, frame.fitted ? mouse_.view() : mouse_.camera().view());
  picture.detail = frame.saved_quality ? render::Detail{.quality = governor_.pinned().value_or(*frame.saved_quality)}
                                       : governor_.detail();
  picture.played = frame.played;
  if (!frame.saved_quality) picture.scenery.highlighted = mouse_.obstacle();
  renderer_.draw(frame.framebuffer, frame.size, picture);
}

void Viewer::spin_camera(const Shown& shown, Seconds elapsed) {
  mouse_.goal().orbit({static_cast<float>(shown.settings.camera.spin * elapsed.count())}, {});
}

void Viewer::frame_all(const Shown& shown) {
  const std::optional<sim::Box>& box = shown.appearance.box;
  const render::Bounds bounds = box ? render::Bounds{shown.in_frame(box->low), shown.in_frame(box->high)}
                                    : render::bounds_of(gl_, shown.snapshot);
  mouse_.frame(bounds.low, bounds.high);
}

}  // namespace substep::app
