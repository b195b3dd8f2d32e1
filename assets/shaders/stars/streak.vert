#version 330 core

#include "stars/streak.glsl"

layout(location = 0) in uvec2 before;
layout(location = 1) in uvec2 from;
layout(location = 2) in uvec2 to;
out vec4 streak_ends;
out float streak_radius;
out vec4 streak_peak;

void main() {
  Streak streak = streak_of(before, from, to, uint(gl_VertexID * stride));
  streak_ends = streak.ends;
  streak_radius = streak.radius;
  streak_peak = streak.peak;
}
