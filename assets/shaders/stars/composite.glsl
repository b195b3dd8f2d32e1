// All the light of a frame: the stars, their glow, and what is left of their trails, behind the dust.

#include "common/canvas.glsl"
#include "stars/sky.glsl"

uniform sampler2D stars;
uniform sampler2D trails;
uniform sampler2D glow;
uniform sampler2D dust;

vec4 shade(ivec2 pixel) {
  vec2 place = place_of(pixel);
  vec3 light =
      max(texelFetch(stars, pixel, 0).rgb, texelFetch(trails, pixel, 0).rgb) + textureLod(glow, place, 0.0).rgb;
  return vec4(min(light, 1e4) * through_dust(textureLod(dust, place, 0.0).r), 0.0);
}
