#version 330 core

#include "matter/ball.glsl"

flat in vec4 sphere;
flat in vec2 look;
flat in vec3 to_tip;
flat in vec3 colour;
out vec4 result;

void main() {
  vec4 surface;
  if (!meets(Ball(sphere.xyz, sphere.w, look.x, look.y, vec4(0.0), to_tip, colour), gl_FragCoord.xy, surface)) discard;
  result = has_extras != 0 && writes_colours ? vec4(colour, 1.0) : surface;
  gl_FragDepth = surface.x;
}
