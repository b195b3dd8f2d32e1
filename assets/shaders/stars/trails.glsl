// Keeping the brighter, and not the sum, leaves a star at rest as bright as it is with no trails.

#include "common/canvas.glsl"

uniform sampler2D stars;
uniform sampler2D earlier;
uniform float kept;

vec4 shade(ivec2 pixel) {
  vec4 now = texelFetch(stars, pixel, 0);
  return kept > 0.0 ? max(now, min(textureLod(earlier, place_of(pixel), 0.0), 0.8) * kept) : now;
}
