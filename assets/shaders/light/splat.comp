#version 430 core
// Adds each particle's sprite to the sums, with no rasteriser. The copies are along y.

#include BODY
#include "light/splat_sums.glsl"

layout(local_size_x = 128) in;
layout(std430, binding = 0) readonly buffer Snapshot {
  uvec2 particles[];
};
uniform int count;

void add(uint index) {
  Sprite sprite = sprite_of(unpack(particles[index]), index, gl_WorkGroupID.y);
  if (!is_seen(sprite)) return;
  vec2 centre = focal_length * sprite.centre.xy / sprite.centre.z + canvas / 2.0 - 0.5;
  float radius = sprite.width / 2.0;
  ivec2 first = max(ivec2(ceil(centre - radius)), 0);
  ivec2 last = min(ivec2(floor(centre + radius)), ivec2(canvas) - 1);
  float rounding = noise(~index);  // At random, so that the faintest sprites still add up to the right light.

  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      uvec3 added = uvec3(light_at(sprite.peak, (vec2(x, y) - centre) / radius) * sum_unit + rounding);
      uint at = first_sum(ivec2(x, y));
      if (added.r > 0u) atomicAdd(sums[at], added.r);
      if (added.g > 0u) atomicAdd(sums[at + 1u], added.g);
      if (added.b > 0u) atomicAdd(sums[at + 2u], added.b);
    }
  }
}

void main() {
  uint items = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
  for (uint item = gl_GlobalInvocationID.x; item < uint(count); item += items) add(item * uint(stride));
}
