// Takes the sums, and leaves them at zero for the next frame.

#include "light/splat_sums.glsl"

vec4 shade(ivec2 pixel) {
  uint at = first_sum(pixel);
  uvec3 sum = uvec3(sums[at], sums[at + 1u], sums[at + 2u]);
  if (sum != uvec3(0u)) sums[at] = sums[at + 1u] = sums[at + 2u] = 0u;
  return vec4(min(vec3(sum) / sum_unit, 6e4), 0.0);  // A half float ends at 65,504.
}
