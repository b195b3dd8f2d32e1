// A binomial blur along one axis.

#include "common/canvas.glsl"

uniform sampler2D source;
uniform vec2 axis;  // In pixels. At a length of 1, the blur covers seven.

vec4 shade(ivec2 pixel) {
  vec2 place = place_of(pixel);
  // The weights 1 6 15 20 15 6 1, in four reads: each falls between two pixels, and the sampler mixes them.
  vec2 near = 0.6 * axis / canvas;
  vec2 far = 2.143 * axis / canvas;
  return (25.0 * (textureLod(source, place - near, 0.0) + textureLod(source, place + near, 0.0)) +
          7.0 * (textureLod(source, place - far, 0.0) + textureLod(source, place + far, 0.0))) /
         64.0;
}
