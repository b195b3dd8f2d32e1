#pragma once

#include "picture.hpp"
#include "scene/common_settings.hpp"
#include "simulation/inspection.hpp"

#include <substep/handoff.hpp>

namespace substep::app {

/// A simulation as one snapshot shows it, or as it is at a moment between two. Lengths are the scene's.
struct Shown {
  Shown(const sim::Simulation& simulation, const std::optional<Handoff::View>& view, std::uint64_t generation);

  /// From the scene's coordinates to a picture's, and back.
  [[nodiscard]] glm::vec3 in_frame(glm::dvec3 point) const {
    return (point - appearance.frame.centre) / appearance.frame.radius;
  }
  [[nodiscard]] glm::dvec3 in_scene(glm::vec3 point) const {
    return appearance.frame.centre + appearance.frame.radius * glm::dvec3(point);
  }

  /// Where the picture's camera looks when it has not been moved: the middle of the field, if there is one.
  [[nodiscard]] glm::vec3 middle() const;

  /// Whether colours come from look.map, and not from look.palette.
  [[nodiscard]] bool shows_a_quantity() const { return scale && scale->colouring != sim::Colouring::species; }

  const sim::Parameters& parameters;
  sim::CommonSettings settings;
  sim::Appearance appearance;
  std::optional<sim::ColourScale> scale;  ///< Empty while particles have their own colours.
  double time = 0.0;
  std::vector<sim::Obstacle> obstacles;
  std::size_t particles = 0;  ///< In the simulation, drawn or not.
  snapshot::Layout layout;    ///< Of the simulation's snapshots, whether or not one has come.
  render::Snapshot snapshot;
  std::optional<render::Field> field;  ///< Always that of the newest snapshot, since keeping others would mean copies.
  std::optional<SnapshotStamp> stamp;  ///< Of that snapshot, or of the later of the two.
  double position = 0.0;               ///< The moment, in steps.
  bool continues = false;              ///< It follows on from the last frame, with no reset between them.
};

[[nodiscard]] render::OrbitCamera camera_for(const sim::Parameters& parameters);
void set_camera(sim::Parameters& parameters, const render::OrbitCamera& camera);

/// Through `camera`, which is flat if there is a field.
[[nodiscard]] render::View view_of(const Shown& shown, render::OrbitCamera camera, const render::Fit& fit);
/// What keeps the scene within `area`, in a picture whose width is `aspect` heights. A field is made to fill it.
[[nodiscard]] render::Fit fit_of(const Shown& shown, const std::optional<render::FreeArea>& area, float aspect);

/// Whether the right button pushes particles. A kernel that reads the mouse has it instead.
[[nodiscard]] inline bool has_mouse_force(const Shown& shown) {
  return shown.particles > 0 && !shown.appearance.reads_mouse;
}

/// The name of the colours that the particles have.
[[nodiscard]] std::string ramp_of(const Shown& shown);
[[nodiscard]] render::Scenery scenery_of(const Shown& shown);
[[nodiscard]] render::Picture picture_of(const Shown& shown, const render::View& view);

}  // namespace substep::app
