#pragma once

#include "field/field_renderer.hpp"
#include "matter/matter_renderer.hpp"
#include "particle_marker.hpp"
#include "stars/star_renderer.hpp"

namespace substep::render {

/// Compute shaders where the context has them, unless it draws in software, which gains nothing by them.
[[nodiscard]] Method method_for(const Gl& gl, bool software);

/// Draws pictures in any style.
class Renderer {
 public:
  Renderer(const Gl& gl, Method method);

  /// Covers the whole of the destination, and leaves it bound.
  void draw(const Destination& destination, Picture picture);

 private:
  void draw_particles(const Destination& destination, const Picture& picture);

  const Gl& gl_;
  Method method_;
  RampTexture ramp_;
  std::size_t most_texels_;
  GlTexture extras_;
  Canvas over_field_;
  ParticleMarker marker_;
  std::optional<FieldRenderer> field_;
  std::optional<StarRenderer> stars_;
  std::optional<MatterRenderer> matter_;
};

}  // namespace substep::render
