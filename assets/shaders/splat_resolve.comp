#version 430 core
// Moves the sums into an image, and leaves them at zero for the next frame.

#include "splat_sums.glsl"

layout(local_size_x = 32, local_size_y = 4) in;
layout(rgba16f, binding = 0) writeonly uniform image2D target;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, size))) return;
  uint at = first_sum(pixel);
  imageStore(target, pixel, vec4(vec3(sums[at], sums[at + 1u], sums[at + 2u]) / sum_unit, 0.0));
  sums[at] = sums[at + 1u] = sums[at + 2u] = 0u;
}
