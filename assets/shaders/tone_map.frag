#version 330 core
// Adds the stars to their glow, for the display. With no texture bound, there are no stars.

#include "tone.glsl"

uniform sampler2D stars;
uniform sampler2D glow;

in vec2 place;
out vec4 colour;

void main() {
  float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
  colour = vec4(tone_map(texture(stars, place).rgb + texture(glow, place).rgb) + dither / 255.0, 1.0);
}
