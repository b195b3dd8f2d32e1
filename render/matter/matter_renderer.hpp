#pragma once

#include "matter/lighting.hpp"
#include "matter/mesh_fields.hpp"
#include "matter/water_layers.hpp"

namespace substep::render {

/// Draws spheres or water on the scenery. The nearest ball is found for each pixel first, and then lit once.
class MatterRenderer {
 public:
  /// `ramp` is a texture of the tones' colours.
  MatterRenderer(const Gl& gl, Method method, GLuint ramp);

  /// Over a field, it leaves the pixels that have no ball at 0, in alpha too.
  void draw(const Destination& destination, Picture picture);

 private:
  const Gl& gl_;
  Method method_;
  GLuint ramp_;
  int largest_side_;
  MeshFields fields_;
  BallPainter painter_;
  Lighting lighting_;
  std::optional<WaterLayers> water_layers_;
  ScreenPass spheres_;
  ScreenPass water_;
  ScreenPass softening_;
  Canvas balls_;
  Canvas colours_;
  Canvas shaded_;
  Canvas softened_;
};

}  // namespace substep::render
