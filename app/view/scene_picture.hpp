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

  /// Whether colours come from look.map, and not from look.palette.
  [[nodiscard]] bool shows_a_quantity() const { return scale && scale->colouring != sim::Colouring::species; }

  const sim::Parameters& parameters;
  sim::CommonSettings settings;
  sim::Appearance appearance;
  std::optional<sim::ColourScale> scale;  ///< Empty while particles have their own colours.
  double time = 0.0;
  std::vector<sim::Obstacle> obstacles;
  render::Snapshot snapshot;
  std::optional<SnapshotStamp> stamp;  ///< Of that snapshot, or of the later of the two.
  double position = 0.0;               ///< The moment, in steps.
  bool continues = false;              ///< It follows on from the last frame, with no reset between them.
};

[[nodiscard]] render::OrbitCamera camera_for(const sim::Parameters& parameters);
void set_camera(sim::Parameters& parameters, const render::OrbitCamera& camera);

/// The name of the colours that the particles have.
[[nodiscard]] std::string ramp_of(const Shown& shown);
[[nodiscard]] render::Scenery scenery_of(const Shown& shown);
[[nodiscard]] render::Picture picture_of(const Shown& shown, const render::View& view);

}  // namespace substep::app
