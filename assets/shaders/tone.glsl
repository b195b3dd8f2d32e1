// Brings light into the display's range.
vec3 tone_map(vec3 light) {
  const vec3 sky = vec3(0.00030, 0.00042, 0.00110);
  light = min(light, 6e4) + sky;
  // Dividing by the brightest channel keeps the hue; a little of each channel's own lets the core burn to white.
  float brightest = max(light.r, max(light.g, light.b));
  return sqrt(light / (1.0 + mix(vec3(brightest), light, 0.6)));
}
