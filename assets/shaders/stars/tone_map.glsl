// From light to the display's colours.

#include "common/canvas.glsl"
#include "common/tone.glsl"
#include "stars/sky.glsl"

uniform sampler2D light;
uniform sampler2D bloom;
uniform float bloom_share;

vec4 shade(ivec2 pixel) {
  vec3 sum = sky + texelFetch(light, pixel, 0).rgb + bloom_share * textureLod(bloom, place_of(pixel), 0.0).rgb;
  return vec4(tone_map(sum) + (dither_at(pixel) - 0.5) / 255.0, 1.0);
}
