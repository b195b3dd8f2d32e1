#version 330 core
// Its output goes to a buffer, by transform feedback.

#include "motion/blend.glsl"

layout(location = 0) in uvec2 before;
layout(location = 1) in uvec2 from;
layout(location = 2) in uvec2 to;
flat out uvec2 captured;

void main() {
  captured = blend(before, from, to);
}
