#version 430 core
// Adds each particle's sprite to the sums, with no rasteriser. The copies are along y. Work-groups along z take turns
// at the rows of pixels.
//
// Each work-item makes a sprite, and then a team paints its members' sprites together. Its atomic additions go to
// words that are side by side, which costs little more than one of them does.

#include BODY
#include "light/splat_sums.glsl"

const uint group = 128u;
const uint team = 8u;  // Their words make 32 bytes, the least that a GPU moves at once.

layout(local_size_x = 128) in;
layout(std430, binding = 0) readonly buffer Snapshot {
  uvec2 particles[];
};
uniform int count;

shared vec4 discs[group];  // The centre and the radius in pixels, and how the light is rounded.
shared vec4 peaks[group];
shared vec2 axes[group];

void make_sprite(uint item) {
  discs[gl_LocalInvocationID.x] = vec4(0.0);
  if (item >= uint(count)) return;
  uint index = item * uint(stride);
  Sprite sprite = sprite_of(unpack(particles[index]), index, gl_WorkGroupID.y);
  if (!is_seen(sprite)) return;
  vec2 centre = pixel_of(sprite.centre) - 0.5;
  // Rounding at random lets the faintest sprites still add up to the right light.
  discs[gl_LocalInvocationID.x] = vec4(centre, sprite.width / 2.0, noise(~index));
  peaks[gl_LocalInvocationID.x] = sprite.peak;
  if (particle_shape != round_shape) axes[gl_LocalInvocationID.x] = sprite.axis;
}

void paint(uint member) {
  vec4 disc = discs[member];
  vec4 peak = peaks[member];
  vec2 axis = particle_shape == round_shape ? vec2(0.0) : axes[member];
  vec2 reach = reach_of(axis, disc.z);
  ivec2 first = max(ivec2(ceil(disc.xy - reach)), 0);
  ivec2 last = min(ivec2(floor(disc.xy + reach)), ivec2(canvas) - 1);
  for (int word = 3 * first.x + int(gl_LocalInvocationID.x % team); word < 3 * (last.x + 1); word += int(team)) {
    int x = word / 3;
    int channel = word - 3 * x;
    vec4 own = vec4(vec3(channel == 0 ? peak.r : channel == 1 ? peak.g : peak.b), peak.a);
    if (own.r == 0.0) continue;
    ivec2 rows = ivec2(first.y, last.y);
    if (particle_shape != round_shape && abs(axis.x) > 0.5) {
      // A slanting sprite fills little of the rectangle around it.
      float middle = disc.y + (float(x) - disc.x) * axis.y / axis.x;
      float spread = (disc.z + 0.5) * length(axis) / abs(axis.x);
      rows = ivec2(max(first.y, int(ceil(middle - spread))), min(last.y, int(floor(middle + spread))));
    }
    for (int y = rows.x + int(gl_WorkGroupID.z); y <= rows.y; y += int(gl_NumWorkGroups.z)) {
      uint added = uint(light_at(own, axis, disc.z, vec2(x, y) - disc.xy).r * sum_unit + disc.w);
      if (added > 0u) atomicAdd(sums[first_sum(ivec2(0, y)) + uint(word)], added);
    }
  }
}

void main() {
  for (uint base = gl_WorkGroupID.x * group; base < uint(count); base += gl_NumWorkGroups.x * group) {
    make_sprite(base + gl_LocalInvocationID.x);
    barrier();
    uint leader = gl_LocalInvocationID.x / team * team;
    for (uint member = leader; member < leader + team; ++member) {
      if (discs[member].z > 0.0) paint(member);
    }
    barrier();
  }
}
