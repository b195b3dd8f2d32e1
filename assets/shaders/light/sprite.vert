#version 330 core
// One additive point sprite for each copy of each particle.

#include BODY
#include "light/point_out.glsl"

layout(location = 0) in uvec2 packed_particle;

void main() {
  emit(sprite_of(unpack(packed_particle), uint(gl_VertexID * stride), uint(gl_InstanceID)));
}
