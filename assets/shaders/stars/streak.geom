#version 330 core
// A rectangle around each streak.

#include "common/canvas.glsl"

layout(points) in;
layout(triangle_strip, max_vertices = 4) out;
in vec4 streak_ends[];
in float streak_radius[];
in vec4 streak_peak[];
flat out vec4 ends;
flat out float radius;
flat out vec4 peak;

void main() {
  if (streak_radius[0] == 0.0) return;
  vec2 along = streak_radius[0] * normalize(streak_ends[0].zw - streak_ends[0].xy);
  for (int corner = 0; corner < 4; ++corner) {
    vec2 end = corner < 2 ? streak_ends[0].xy - along : streak_ends[0].zw + along;
    vec2 pixel = end + (corner % 2 == 0 ? 1.0 : -1.0) * vec2(-along.y, along.x);
    gl_Position = vec4(2.0 * pixel / canvas - 1.0, 0.0, 1.0);
    ends = streak_ends[0];
    radius = streak_radius[0];
    peak = streak_peak[0];
    EmitVertex();
  }
}
