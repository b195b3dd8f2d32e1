#pragma once

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>

namespace substep::render {

struct Degrees {
  float value = 0.0F;

  friend bool operator==(Degrees, Degrees) = default;
};

/// Where a picture is taken from. Lengths are in radii of a snapshot's frame, from its centre.
struct View {
  glm::vec3 eye{};
  glm::mat3 to_view{1.0F};    ///< Its rows point right, up and ahead.
  float focal_length = 1.0F;  ///< In heights of the picture.

  /// With z up.
  [[nodiscard]] static View towards(glm::vec3 target, glm::vec3 eye, float focal_length);
  /// The ray through `place`, scaled to a depth of 1. `place` is measured right and up from the picture's middle, in
  /// heights of the picture.
  [[nodiscard]] glm::vec3 ray(glm::vec2 place) const { return glm::vec3(place / focal_length, 1.0F) * to_view; }

  friend bool operator==(const View&, const View&) = default;
};

/// The rectangle of the picture that no panel covers. Its centre is right of and above the picture's middle. Both are
/// in the picture's heights.
struct FreeArea {
  glm::vec2 centre{};
  glm::vec2 size{1.0F};
};

/// Shrinks a camera's picture by `scale`, and moves its middle to `centre`, so that it keeps within a FreeArea.
struct Fit {
  glm::vec2 centre{};
  float scale = 1.0F;

  /// For a subject that reaches `reach` each way from the picture's middle. It is never enlarged.
  [[nodiscard]] static Fit into(const FreeArea& area, glm::vec2 reach);
  /// Maps a place in the fitted picture back to the unfitted one. Exact for points at the target's depth.
  [[nodiscard]] glm::vec2 undo(glm::vec2 place) const { return (place - centre) / scale; }
  /// Goes that `share` of the way to `goal`.
  void approach(const Fit& goal, float share);

  friend bool operator==(const Fit&, const Fit&) = default;
};

/// Circles a target, with z up. Places and shifts are in heights of the picture, right and up from its middle.
struct OrbitCamera {
  Degrees azimuth;
  Degrees elevation;
  float distance = 3.0F;
  glm::vec3 target{};
  bool flat = false;  ///< It looks along z with y running down, as at an image, whatever its angles.

  void orbit(Degrees around, Degrees up);
  /// Slides sideways, so that points at the target's depth move by `shift` in the picture.
  void pan(glm::vec2 shift);
  /// Each notch of a wheel moves in by the same ratio. What is at `place`, as deep as the target, stays there.
  void zoom(float notches, glm::vec2 place);
  /// From the same side, so that the box fits in the middle `room` of the picture.
  void frame(glm::vec3 low, glm::vec3 high, glm::vec2 room);
  /// Goes that `share` of the way to the distance and the target of `goal`, and takes its angles.
  void approach(const OrbitCamera& goal, float share);

  /// It meets `fit` by moving the eye back and sideways. Widening the lens instead would stretch the scene.
  [[nodiscard]] View view(const Fit& fit = {}) const;
  /// How far a box's corners are seen from the picture's middle. Without limit if any is behind the eye.
  [[nodiscard]] glm::vec2 reach_of(glm::vec3 low, glm::vec3 high) const;

  friend bool operator==(const OrbitCamera&, const OrbitCamera&) = default;
};

}  // namespace substep::render
