// What stars have left behind: the brightest that each pixel has been, fading. It is faint but for a star's core.

#include "common/canvas.glsl"

uniform sampler2D stars;
uniform sampler2D earlier;
uniform float kept;

vec4 shade(ivec2 pixel) {
  vec3 now = texelFetch(stars, pixel, 0).rgb;
  float level = max(now.r, max(now.g, now.b));
  vec3 mark = now * min(0.15 + 0.02 * level, 0.7 / (level + 1e-6));
  return vec4(kept > 0.0 ? max(mark, textureLod(earlier, place_of(pixel), 0.0).rgb * kept) : mark, 0.0);
}
