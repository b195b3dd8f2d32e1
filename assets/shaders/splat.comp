#version 430 core
// Adds each particle's sprite to the sums, with no rasteriser.

#include "splat_sums.glsl"
#include "star.glsl"
#include "star_profile.glsl"

layout(local_size_x = 128) in;
layout(std430, binding = 0) readonly buffer Snapshot {
  uvec2 particles[];
};
uniform uint count;

void add(uint particle) {
  Sprite sprite = sprite_of(particles[particle], particle);
  if (!all(lessThan(abs(sprite.position.xyz), sprite.position.www))) return;
  vec2 centre = (0.5 + 0.5 * sprite.position.xy / sprite.position.w) * vec2(size) - 0.5;
  float radius = sprite.width / 2.0;
  ivec2 first = max(ivec2(ceil(centre - radius)), 0);
  ivec2 last = min(ivec2(floor(centre + radius)), size - 1);
  float rounding = noise(~particle);  // At random, so that the faintest stars still add up to the right light.

  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      uvec3 added = uvec3(light_at(sprite.peak, (vec2(x, y) - centre) / radius) * sum_unit + rounding);
      if (added == uvec3(0)) continue;
      uint at = first_sum(ivec2(x, y));
      atomicAdd(sums[at], added.r);
      atomicAdd(sums[at + 1u], added.g);
      atomicAdd(sums[at + 2u], added.b);
    }
  }
}

void main() {
  uint items = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
  for (uint item = gl_GlobalInvocationID.x; item < count; item += items) add(item * uint(stride));
}
