// Takes the sums, and leaves them at zero for the next frame.

#include "light/splat_sums.glsl"

vec4 shade(ivec2 pixel) {
  uint at = first_sum(pixel);
  vec3 light = vec3(sums[at], sums[at + 1u], sums[at + 2u]) / sum_unit;
  sums[at] = sums[at + 1u] = sums[at + 2u] = 0u;
  return vec4(min(light, 6e4), 0.0);
}
