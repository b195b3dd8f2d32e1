// A level of a pyramid: a tent filter over one level, mixed with another of this one's size.

#include "common/canvas.glsl"

uniform sampler2D source;
uniform sampler2D beside;
uniform float source_share;

vec4 shade(ivec2 pixel) {
  vec2 place = place_of(pixel);
  vec2 step = 0.9 / vec2(textureSize(source, 0));
  vec4 sum = textureLod(source, place + step, 0.0) + textureLod(source, place - step, 0.0) +
             textureLod(source, place + vec2(step.x, -step.y), 0.0) +
             textureLod(source, place - vec2(step.x, -step.y), 0.0);
  return source_share < 1.0 ? mix(texelFetch(beside, pixel, 0), sum / 4.0, source_share) : sum / 4.0;
}
