#pragma once

#include <glm/mat4x4.hpp>

namespace substep::render {

struct Degrees {
  float value = 0.0F;
};

/// Looks at the centre of a snapshot's frame, with z up. Lengths are in frame radii.
class OrbitCamera {
 public:
  OrbitCamera(Degrees azimuth, Degrees elevation, float distance);

  void orbit(Degrees around, Degrees up);
  /// Each notch of a wheel moves in by the same ratio.
  void zoom(float notches);

  [[nodiscard]] Degrees azimuth() const { return azimuth_; }
  [[nodiscard]] Degrees elevation() const { return elevation_; }
  [[nodiscard]] float distance() const { return distance_; }
  [[nodiscard]] glm::mat4 view_projection(float aspect) const;
  /// The pixels that one radius covers at a distance of one, in an image `height` pixels high.
  [[nodiscard]] static float focal_length(int height);

 private:
  Degrees azimuth_;
  Degrees elevation_;
  float distance_;
};

}  // namespace substep::render
