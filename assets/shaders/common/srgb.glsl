// Between linear light and what a display takes.

vec3 to_display(vec3 light) {
  return mix(12.92 * light, 1.055 * pow(max(light, 0.0), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
}

vec3 from_display(vec3 colour) {
  return mix(colour / 12.92, pow((colour + 0.055) / 1.055, vec3(2.4)), step(0.04045, colour));
}

// Red is the low byte.
vec3 colour_in(uint word) {
  return vec3((uvec3(word) >> uvec3(0u, 8u, 16u)) & 255u) / 255.0;
}
