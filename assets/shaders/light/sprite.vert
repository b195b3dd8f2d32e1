#version 330 core
// One additive point sprite for each copy of each particle.

#include BODY

layout(location = 0) in uvec2 packed_particle;
flat out vec4 peak;

void main() {
  Sprite sprite = sprite_of(unpack(packed_particle), uint(gl_VertexID * stride), uint(gl_InstanceID));
  gl_Position = clip_position(sprite);
  gl_PointSize = max(sprite.width, 1.0);
  peak = sprite.peak;
}
