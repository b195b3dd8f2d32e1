#version 430 core
// Draws balls with no rasteriser, in three stages after one that clears. In the first a work-item draws a small ball,
// or lists a large one. In the second a work-group draws each large one. Keys are too coarse for those, so after the
// keys have been resolved the third writes them again in full. For true colours the first two run once more, and each
// ball writes where the key is its own.

#include "matter/ball.glsl"
#include "matter/ball_keys.glsl"

layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Snapshot {
  uvec2 particles[];
};
layout(std430, binding = 2) buffer Large {
  uint listed;
  uint large[];
};
layout(binding = 0) writeonly uniform image2D target;
uniform int count;
uniform int stage;

// 12 by 12. A work-item that drew a larger ball alone would hold up the rest of its group.
const int most_pixels_alone = 144;

// The first pixel, and how many there are each way.
ivec4 pixels_of(Ball ball) {
  ivec4 corners = ivec4(ceil(ball.bounds - 0.5));
  return ivec4(corners.xy, corners.zw - corners.xy);
}

// Most balls are hidden, and one read is enough to see it.
uint front_key(Ball ball) {
  return key_of(vec4(code_of(nearest_depth(ball)), 0.0, 0.0, 0.0));
}

void draw(Ball ball, uint front, ivec2 pixel) {
  uint at = key_index(pixel);
  uint held = keys[at];
  vec4 surface;
  if (held < front || !meets(ball, vec2(pixel) + 0.5, surface)) return;
  uint key = key_of(surface);
  if (has_extras != 0 && writes_colours) {
    if (key == held) imageStore(target, pixel, vec4(ball.colour, 1.0));
    return;
  }
  if (stage == 2 && key == held) imageStore(target, pixel, surface);
  if (stage < 2 && key < held) atomicMin(keys[at], key);
}

void draw_small() {
  for (uint item = gl_GlobalInvocationID.x; item < uint(count); item += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
    int index = index_of(int(item));
    Ball ball = ball_of(particles[index], index);
    ivec4 pixels = pixels_of(ball);
    if (pixels.z * pixels.w > most_pixels_alone) {
      if (!writes_colours) large[atomicAdd(listed, 1u)] = uint(index);
      continue;
    }
    uint front = front_key(ball);
    for (int y = 0; y < pixels.w; ++y) {
      for (int x = 0; x < pixels.z; ++x) draw(ball, front, pixels.xy + ivec2(x, y));
    }
  }
}

void draw_large() {
  ivec2 own = ivec2(gl_LocalInvocationID.x % 8u, gl_LocalInvocationID.x / 8u);
  for (uint item = gl_WorkGroupID.x; item < listed; item += gl_NumWorkGroups.x) {
    Ball ball = ball_of(particles[large[item]], int(large[item]));
    ivec4 pixels = pixels_of(ball);
    uint front = front_key(ball);
    for (int y = own.y; y < pixels.w; y += 8) {
      for (int x = own.x; x < pixels.z; x += 8) draw(ball, front, pixels.xy + ivec2(x, y));
    }
  }
}

// glClearBufferSubData goes through the rasteriser on some drivers, where it takes longer than drawing a million balls.
void clear() {
  uint pixels = uint(canvas.x) * uint(canvas.y);
  for (uint at = gl_GlobalInvocationID.x; at < pixels; at += gl_NumWorkGroups.x * gl_WorkGroupSize.x) keys[at] = ~0u;
  if (gl_GlobalInvocationID.x == 0u) listed = 0u;
}

void main() {
  if (stage < 0) {
    clear();
  } else if (stage == 0) {
    draw_small();
  } else {
    draw_large();
  }
}
