#version 330 core

#include "matter/ball.glsl"

flat in vec4 sphere;
flat in vec2 look;
out vec4 result;

void main() {
  vec4 surface;
  if (!meets(Ball(sphere.xyz, sphere.w, look.x, look.y, vec4(0.0)), gl_FragCoord.xy, surface)) discard;
  result = surface;
  gl_FragDepth = surface.x;
}
