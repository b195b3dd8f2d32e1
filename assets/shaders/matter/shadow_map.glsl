// What the light meets first, in a form that can be blurred: whether there is anything, its depth past the middle of
// the scene, that squared, and whether it is solid.

#include "common/view.glsl"
#include "matter/scenery.glsl"

uniform sampler2D balls;
uniform bool liquid;
uniform float middle_depth;

vec4 shade(ivec2 pixel) {
  float code = texelFetch(balls, pixel, 0).x;
  float solid = meet_obstacles(eye, ray_through(vec2(pixel) + 0.5) * to_view).distance;
  float depth = min(code < 1.0 ? depth_of(code) : never, solid) - middle_depth;
  return code < 1.0 || solid < never ? vec4(1.0, depth, depth * depth, solid < never || !liquid) : vec4(0.0);
}
