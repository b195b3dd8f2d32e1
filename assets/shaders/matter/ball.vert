#version 330 core
// Two triangles around each ball. A point sprite would be limited in size, and would vanish at the picture's edge.

#include "matter/ball.glsl"

uniform usamplerBuffer particles;
flat out vec4 sphere;
flat out vec2 look;
flat out vec3 to_tip;
flat out vec3 colour;

void main() {
  int index = index_of(gl_VertexID / 6);
  Ball ball = ball_of(texelFetch(particles, index).xy, index);
  int corner = gl_VertexID % 6;
  vec2 side = vec2(corner & 1, corner >= 2 && corner <= 4);
  gl_Position = vec4(2.0 * mix(ball.bounds.xy, ball.bounds.zw, side) / canvas - 1.0, 0.0, 1.0);
  sphere = vec4(ball.centre, ball.radius);
  look = vec2(ball.tone, ball.spray);
  to_tip = ball.to_tip;
  colour = ball.colour;
}
