// What stars have left behind: the brightest that each pixel has been, fading.

#include "common/canvas.glsl"
#include "stars/trail_mark.glsl"

uniform sampler2D stars;
uniform sampler2D streaks;
uniform sampler2D earlier;
uniform float kept;

vec4 shade(ivec2 pixel) {
  vec3 mark = max(mark_of(texelFetch(stars, pixel, 0).rgb), mark_of(texelFetch(streaks, pixel, 0).rgb));
  return vec4(kept > 0.0 ? max(mark, textureLod(earlier, place_of(pixel), 0.0).rgb * kept) : mark, 0.0);
}
