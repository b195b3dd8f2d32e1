#version 330 core
// A sprite to add straight to a picture that already shows the glow.

#include "star.glsl"

uniform sampler2D glow;
layout(location = 0) in uvec2 packed_particle;
flat out vec4 peak;
flat out vec3 behind;

void main() {
  Sprite sprite = sprite_of(packed_particle, uint(gl_VertexID * stride));
  gl_Position = sprite.position;
  gl_PointSize = sprite.width;
  peak = sprite.peak;
  behind = textureLod(glow, 0.5 + 0.5 * sprite.position.xy / sprite.position.w, 0.0).rgb;
}
