#include "view/viewer.hpp"

#include "bounds.hpp"
#include "picking.hpp"

#include <utility>

namespace substep::app {

void Viewer::draw(const Shown& shown, const Frame& frame) {
  const render::Size size = frame.destination.size;
  const float aspect = static_cast<float>(size.width) / static_cast<float>(size.height);
  render::Picture picture = picture_of(
      shown, frame.fitted ? mouse_.view(shown) : view_of(shown, mouse_.camera(), fit_of(shown, std::nullopt, aspect)));
  picture.marked = frame.marked;
  picture.detail = frame.saved_quality ? render::Detail{.quality = governor_.pinned().value_or(*frame.saved_quality)}
                                       : governor_.detail();
  picture.played = frame.played;
  if (!frame.saved_quality) picture.scenery.highlighted = mouse_.obstacle();
  renderer_.draw(frame.destination, std::move(picture));
}

void Viewer::spin_camera(const Shown& shown, Seconds elapsed) {
  if (shown.field) return;
  mouse_.goal().orbit({static_cast<float>(shown.settings.camera.spin * elapsed.count())}, {});
}

std::optional<std::uint32_t> Viewer::particle_at(const Shown& shown, glm::vec2 place) const {
  const std::optional<std::size_t> index = render::particle_at(gl_, picture_of(shown, mouse_.view(shown)), place);
  return index ? std::optional(static_cast<std::uint32_t>(*index)) : std::nullopt;
}

void Viewer::frame_all(const Shown& shown) {
  if (shown.field) {
    mouse_.goal().distance = render::OrbitCamera().distance;  // From there a field fills the free area.
    mouse_.goal().target = {};
    return;
  }
  const std::optional<sim::Box>& box = shown.appearance.box;
  const render::Bounds bounds = box ? render::Bounds{shown.in_frame(box->low), shown.in_frame(box->high)}
                                    : render::bounds_of(gl_, shown.snapshot);
  mouse_.frame(bounds.low, bounds.high);
}

}  // namespace substep::app
