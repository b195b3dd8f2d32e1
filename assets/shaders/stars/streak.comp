#version 430 core
// Keeps the brightest streak in each pixel of the sums, with no rasteriser.

#include "light/splat_sums.glsl"
#include "motion/move_buffers.glsl"
#include "stars/streak.glsl"
#include "stars/streak_light.glsl"

layout(local_size_x = 128) in;

// Along the axis that it runs further on, and at each pixel of that, across.
void paint(Streak streak) {
  bool steep = abs(streak.ends.w - streak.ends.y) > abs(streak.ends.z - streak.ends.x);
  vec4 ends = steep ? streak.ends.yxwz : streak.ends;
  ivec2 last = ivec2(steep ? canvas.yx : canvas) - 1;
  float slope = (ends.w - ends.y) / (ends.z - ends.x);
  float reach = streak.radius * sqrt(1.0 + slope * slope);
  int end = min(int(max(ends.x, ends.z) + streak.radius), last.x);
  for (int along = max(int(min(ends.x, ends.z) - streak.radius), 0); along <= end; ++along) {
    float middle = ends.y + slope * (float(along) + 0.5 - ends.x) - 0.5;
    for (int across = max(int(ceil(middle - reach)), 0); across <= min(int(floor(middle + reach)), last.y); ++across) {
      ivec2 pixel = steep ? ivec2(across, along) : ivec2(along, across);
      uvec3 lit = uvec3(streak_light(streak.ends, streak.radius, streak.peak, vec2(pixel) + 0.5) * sum_unit);
      for (uint channel = 0u; channel < 3u; ++channel) {
        if (lit[channel] > 0u) atomicMax(sums[first_sum(pixel) + channel], lit[channel]);
      }
    }
  }
}

void main() {
  for (uint item = gl_GlobalInvocationID.x; item < uint(count); item += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
    uint index = item * uint(stride);
    Streak streak = streak_of(before[index], from[index], to[index], index);
    if (streak.radius > 0.0) paint(streak);
  }
}
