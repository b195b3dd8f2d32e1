// A star on its own has no glow: that would be a blotch. Where many overlap, nearly all of it stays.

#include "common/canvas.glsl"

uniform sampler2D glow;
uniform float strength;
uniform float lone_level;  // The light at the middle of one star's glow.

vec4 shade(ivec2 pixel) {
  vec3 light = texelFetch(glow, pixel, 0).rgb;
  float stars = max(light.r, max(light.g, light.b)) / lone_level;
  return vec4(light * (strength * stars / (stars + 3.0)), 0.0);  // Three overlapping stars keep half.
}
