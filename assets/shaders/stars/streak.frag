#version 330 core

#include "stars/streak_light.glsl"

flat in vec4 ends;
flat in float radius;
flat in vec4 peak;
out vec4 brightest;

void main() {
  brightest = vec4(streak_light(ends, radius, peak, gl_FragCoord.xy), 0.0);
}
