uniform sampler2D ramp;  // The colour of each tone, in linear light.

vec3 colour_of(float tone) {
  return textureLod(ramp, vec2((63.0 * tone + 0.5) / 64.0, 0.5), 0.0).rgb;
}
