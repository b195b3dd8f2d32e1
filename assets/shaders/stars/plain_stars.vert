#version 330 core
// A sprite to add straight to a picture that already shows the glow.

#include "common/tone.glsl"
#include "light/point_out.glsl"
#include "stars/sky.glsl"
#include BODY

uniform sampler2D glow;
layout(location = 0) in uvec2 packed_particle;
flat out vec3 behind;
flat out vec3 shown;

void main() {
  emit(sprite_of(unpack(packed_particle), uint(gl_VertexID * stride), 0u));
  behind = sky + textureLod(glow, 0.5 + 0.5 * gl_Position.xy, 0.0).rgb;
  shown = tone_map(behind);
}
