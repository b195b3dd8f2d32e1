#pragma once

#include "picture.hpp"
#include "ramp_texture.hpp"
#include "screen_pass.hpp"

namespace substep::render {

/// Draws a field straight from the snapshot's buffer, with no copy of it, and its particles over it.
class FieldRenderer {
 public:
  FieldRenderer(const Gl& gl, Method method);

  /// `picture` has a field. `particles` is a texture of the same size with them drawn in it, or 0. Throws InputError if
  /// the field is more than the driver can read.
  void draw(const Destination& destination, const Picture& picture, GLuint particles);

 private:
  const Gl& gl_;
  std::size_t most_words_;
  RampTexture ramp_;
  GlTexture words_;
  ScreenPass pass_;
  Canvas drawn_;
};

}  // namespace substep::render
