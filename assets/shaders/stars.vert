#version 330 core
// One additive point sprite for each particle.

#include "star.glsl"

layout(location = 0) in uvec2 packed_particle;
flat out vec4 peak;

void main() {
  Sprite sprite = sprite_of(packed_particle, uint(gl_VertexID * stride));
  gl_Position = sprite.position;
  gl_PointSize = sprite.width;
  peak = sprite.peak;
}
