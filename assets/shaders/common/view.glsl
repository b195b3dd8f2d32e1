// The camera. Lengths are in frame radii. In the view, x is right, y is up and z is the depth.

#include "common/canvas.glsl"

uniform vec3 eye;
uniform mat3 to_view;
uniform float focal_length;  // In pixels of the target.

const float nearest = 1.0 / 512.0;
const float octaves = 18.0;  // Doublings of depth from the nearest, which reach to 512.

vec3 in_view(vec3 point) {
  return to_view * (point - eye);
}

// At a depth of 1.
vec3 ray_through(vec2 pixel) {
  return vec3((pixel - canvas / 2.0) / focal_length, 1.0);
}

// A depth on a logarithmic scale from 0 to 1. Exactly 1 means that nothing is there. Sixteen bits of it tell depths
// apart by about a quarter of a pixel's width.
float code_of(float depth) {
  return clamp(log2(depth / nearest) / octaves, 0.0, 0.9999);
}

float depth_of(float code) {
  return nearest * exp2(code * octaves);
}
