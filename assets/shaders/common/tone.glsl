// Brings light into the display's range, as film does: with a toe that deepens shadows, and a long shoulder.
vec3 tone_map(vec3 light) {
  light = clamp(light, 1e-9, 1e4);
  // Judging by the brightest channel keeps the hue; some of each channel's own lets highlights burn to white.
  vec3 level = mix(vec3(max(light.r, max(light.g, light.b))), light, 0.7);
  vec3 shown = min(light * (level + 0.03) / (level * (level + 0.62) + 0.05), 1.0);
  // The sRGB curve.
  return mix(12.92 * shown, 1.055 * pow(shown, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, shown));
}
